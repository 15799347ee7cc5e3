/* The FX unit's functions: each checks its arguments and calls one loop. */
#include "arguments.h"

#include <math.h>
#include <stdlib.h>

#include "fx.h"

#define MAX_CORNERS (1 << 24) /* Their edges then fit a 32-bit size. */
#define MAX_OFFSET (1 << 30)

/* A 2-D or 3-D array, or a view of part of one. */
static Grid take_grid(BufferArgs *held, PyObject *object, int dimensions, Py_ssize_t item_size, int writable) {
    Grid grid = {NULL, 0, 0, 0, 0, 0};
    if (held->failed) return grid;
    Py_buffer *view = held->views + held->count;
    if (PyObject_GetBuffer(object, view, PyBUF_STRIDES | (writable ? PyBUF_WRITABLE : 0)) < 0) {
        held->failed = 1;
        return grid;
    }
    held->count++;
    if (!require(held, view->ndim == dimensions && view->itemsize == item_size, "an array has the wrong type"))
        return grid;
    int valid = !view->len || (uintptr_t)view->buf % item_size == 0, last = dimensions - 1;
    for (int axis = 0; axis < dimensions; axis++)
        valid &= view->shape[axis] <= MAX_SIDE && view->strides[axis] % item_size == 0;
    valid &= view->strides[last] == item_size || view->shape[last] < 2 || !view->len;
    if (!require(held, valid, "an array must be aligned and of a picture's size, with unbroken rows")) return grid;
    Grid taken = {view->buf, dimensions == 3 ? (int)view->shape[0] : 1, (int)view->shape[last - 1],
                  (int)view->shape[last], dimensions == 3 ? view->strides[0] : 0, view->strides[last - 1]};
    return taken;
}

static int require_same_size(BufferArgs *held, const Grid *first, const Grid *second) {
    return require(held, first->width == second->width && first->height == second->height, "the sizes differ");
}

static int require_light_for(BufferArgs *held, const Grid *light, const Grid *image) {
    require(held, light->planes == 1 || light->planes == 3 || light->planes == 4, "light has 1, 3 or 4 planes");
    return require_same_size(held, light, image);
}

static void *take_words(BufferArgs *held, size_t count) {
    void *memory = held->failed ? NULL : count < SIZE_MAX / 4 ? malloc((count + 1) * 4) : NULL;
    if (!memory && !held->failed) out_of_memory(held);
    return memory;
}

static int require_blending(BufferArgs *held, int opacity, int mode, int gain) {
    return require(held, (unsigned)opacity <= WHOLE && (unsigned)mode <= CROSS_FADE && (unsigned)gain <= MAX_GAIN,
                   "a blending setting is out of range");
}

/* The caller frees the taps. They are a copy, since the table could lie inside what is being written. */
static Kernel take_kernel(BufferArgs *held, PyObject *table, long long scale) {
    Items taps = take_items(held, table, 4, 0);
    require(held, taps.count && taps.columns == 2, "the taps must be rows of offset and coefficient");
    require(held, 0 <= scale && scale <= UINT32_MAX, "the scale is out of range");
    int32_t *pairs = take_words(held, taps.count);
    Kernel kernel = {pairs, taps.count / 2, 0, (uint32_t)scale};
    for (size_t i = 0; pairs && i < taps.count; i++) pairs[i] = ((const int32_t *)taps.data)[i];
    for (size_t i = 0; pairs && i < taps.count; i += 2)
        if (require(held, (unsigned)pairs[i] <= MAX_SIDE, "a tap is out of range"))
            kernel.reach = MAX(kernel.reach, pairs[i]);
    return kernel;
}

static int require_tuple(BufferArgs *held, PyObject *object, const char *message) {
    return require(held, PyTuple_Check(object), message);
}

/* The caller frees the points. */
static Outline take_shape(BufferArgs *held, PyObject *object) {
    Outline shape = {NULL, 0, 0, 0, 0, 0, 0};
    PyObject *corners;
    if (!require_tuple(held, object, "a shape must be an Outline")) return shape;
    held->failed = !PyArg_ParseTuple(object, "O!dddpd", &PyTuple_Type, &corners, &shape.radius, &shape.stroke_width,
                                     &shape.feather, &shape.inverted, &shape.nudge);
    if (held->failed) return shape;
    require(held, shape.radius >= 0 && shape.stroke_width >= 0 && shape.feather >= 0 && fabs(shape.nudge) < 1,
            "a shape's measure is out of range");
    if (require(held, PyTuple_Size(corners) <= MAX_CORNERS, "a shape has too many points"))
        shape.corners = PyTuple_Size(corners);
    double *points = take_words(held, 4 * shape.corners);
    shape.points = points;
    for (size_t i = 0; i < shape.corners && !held->failed; i++) {
        PyObject *point = PyTuple_GetItem(corners, i);
        if (require_tuple(held, point, "a point must be a tuple"))
            held->failed = !PyArg_ParseTuple(point, "dd", points + 2 * i, points + 2 * i + 1);
    }
    return shape;
}

static PyObject *release_shape(BufferArgs *held, const Outline *shape, void *scratch) {
    free(scratch);
    free((void *)shape->points);
    return release_buffers(held, NULL);
}

static PyObject *py_combine(PyObject *self, PyObject *args) {
    PyObject *below, *above, *mask;
    int opacity, mode, gain;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOOiii", &below, &above, &mask, &opacity, &mode, &gain)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid target = take_grid(&held, below, 2, 4, 1), source = take_grid(&held, above, 2, 4, 0);
    Grid weights = mask == Py_None ? target : take_grid(&held, mask, 2, 2, 0);
    require_same_size(&held, &target, &source);
    require_same_size(&held, &target, &weights);
    require_blending(&held, opacity, mode, gain);
    int32_t *shares = take_words(&held, target.width);
    if (shares) fx_combine(&target, &source, mask == Py_None ? NULL : &weights, opacity, mode, gain, shares);
    free(shares);
    return release_buffers(&held, NULL);
}

static PyObject *py_emit(PyObject *self, PyObject *args) {
    PyObject *planes, *pixels, *table;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOO", &planes, &pixels, &table)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid light = take_grid(&held, planes, 3, 4, 1), image = take_grid(&held, pixels, 2, 4, 0);
    Items strengths = take_items(&held, table, 2, 0);
    require(&held, strengths.count == LUMA_LEVELS, "there must be a strength for each level of luma");
    if (require_light_for(&held, &light, &image)) fx_emit(&light, &image, strengths.data);
    return release_buffers(&held, NULL);
}

static PyObject *py_blur(PyObject *self, PyObject *args) {
    PyObject *planes, *table;
    long long scale;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOL", &planes, &table, &scale)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid light = take_grid(&held, planes, 3, 4, 1);
    Kernel kernel = take_kernel(&held, table, scale);
    uint32_t *scratch = take_words(&held, fx_blur_scratch(&light, &kernel));
    if (scratch) fx_blur(&light, &kernel, scratch);
    free(scratch);
    free((void *)kernel.taps);
    return release_buffers(&held, NULL);
}

static PyObject *py_add_light(PyObject *self, PyObject *args) {
    PyObject *pixels, *planes;
    int gains[4], rule;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO(iiii)i", &pixels, &planes, gains, gains + 1, gains + 2, gains + 3, &rule))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid image = take_grid(&held, pixels, 2, 4, 1), light = take_grid(&held, planes, 3, 4, 0);
    for (int i = 0; i < 4; i++) require(&held, (unsigned)gains[i] <= MAX_GAIN, "a gain is out of range");
    require(&held, (unsigned)rule <= ADD_ALPHA, "there is no such rule for alpha");
    if (require_light_for(&held, &light, &image)) fx_add_light(&image, &light, gains, rule);
    return release_buffers(&held, NULL);
}

/* Each halo's light is held by a BufferArgs of its own, since there may be any number. */
static PlacedLight take_halo(BufferArgs *own, PyObject *object, int planes) {
    PlacedLight halo = {{NULL, 0, 0, 0, 0, 0}, 0, 0, 0, 0, 0};
    PyObject *light;
    hold_nothing(own);
    if (!require_tuple(own, object, "a halo must be a PlacedLight")) return halo;
    own->failed =
        !PyArg_ParseTuple(object, "Oiiiii", &light, &halo.left, &halo.top, &halo.first, &halo.end, &halo.opacity);
    if (own->failed) return halo;
    halo.light = take_grid(own, light, 3, 4, 0);
    require(own, halo.light.planes >= planes, "a halo has too few planes");
    require(own, (unsigned)halo.opacity <= WHOLE, "an opacity is out of range");
    /* So far out it is off any image. Its far edges then fit an int. */
    halo.left = MIN(MAX(halo.left, -MAX_OFFSET), MAX_OFFSET);
    halo.top = MIN(MAX(halo.top, -MAX_OFFSET), MAX_OFFSET);
    return halo;
}

static void add_clusters(BufferArgs *held, const Grid *image, const PlacedLight *halos, size_t count, int planes,
                         const Kernel *kernel, int rule) {
    Bounds *clusters = take_words(held, count * sizeof(Bounds) / 4);
    size_t found = clusters ? fx_cluster_halos(clusters, image, halos, count, kernel->reach) : 0;
    for (size_t i = 0; i < found; i++) {
        int width = clusters[i].right - clusters[i].left, height = clusters[i].bottom - clusters[i].top;
        size_t area = (size_t)width * height;
        Grid total = {take_words(held, planes * area), planes, height, width, 4 * area, 4 * width};
        uint32_t *scratch = take_words(held, fx_blur_scratch(&total, kernel));
        if (scratch) fx_add_cluster(image, clusters[i], halos, count, &total, kernel, rule, scratch);
        free(scratch);
        free(total.data);
    }
    free(clusters);
}

static PyObject *py_add_halos(PyObject *self, PyObject *args) {
    PyObject *pixels, *listed, *table;
    int planes, rule;
    long long scale;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO!iOLi", &pixels, &PyTuple_Type, &listed, &planes, &table, &scale, &rule))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid image = take_grid(&held, pixels, 2, 4, 1);
    Kernel kernel = take_kernel(&held, table, scale);
    require(&held, planes == 3 || planes == 4, "halos have 3 or 4 planes");
    require(&held, (unsigned)rule <= ADD_ALPHA, "there is no such rule for alpha");
    size_t count = PyTuple_Size(listed), taken = 0;
    require(&held, count <= SIZE_MAX / sizeof(BufferArgs), "there are too many halos");
    BufferArgs *lights = take_words(&held, count * sizeof *lights / 4);
    PlacedLight *halos = take_words(&held, count * sizeof *halos / 4);
    for (; taken < count && !held.failed; taken++) {
        halos[taken] = take_halo(lights + taken, PyTuple_GetItem(listed, taken), planes);
        held.failed = lights[taken].failed;
    }
    add_clusters(&held, &image, halos, count, planes, &kernel, rule);
    while (taken--) Py_XDECREF(release_buffers(lights + taken, NULL));
    free(halos);
    free(lights);
    free((void *)kernel.taps);
    return release_buffers(&held, NULL);
}

static PyObject *py_cover_points(PyObject *self, PyObject *args) {
    PyObject *out, *xs, *ys, *outline;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOOO", &out, &xs, &ys, &outline)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items weights = take_items(&held, out, 2, 1), x = take_items(&held, xs, 8, 0), y = take_items(&held, ys, 8, 0);
    require(&held, x.count == weights.count && y.count == weights.count, "the sizes differ");
    Outline shape = take_shape(&held, outline);
    void *scratch = take_words(&held, fx_shape_scratch(&shape, 0));
    if (scratch) fx_cover_points(weights.data, x.data, y.data, x.count, &shape, scratch);
    return release_shape(&held, &shape, scratch);
}

static PyObject *py_cover_box(PyObject *self, PyObject *args) {
    PyObject *out, *outline;
    int left, top;
    (void)self;
    if (!PyArg_ParseTuple(args, "OiiO", &out, &left, &top, &outline)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid weights = take_grid(&held, out, 2, 2, 1);
    Outline shape = take_shape(&held, outline);
    void *scratch = take_words(&held, fx_shape_scratch(&shape, weights.width));
    if (scratch) fx_cover_box(&weights, left, top, &shape, scratch);
    return release_shape(&held, &shape, scratch);
}

static PyObject *py_fill_shape(PyObject *self, PyObject *args) {
    PyObject *pixels, *outline;
    int color, opacity, mode, gain;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOiiii", &pixels, &outline, &color, &opacity, &mode, &gain)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid image = take_grid(&held, pixels, 2, 4, 1);
    require(&held, (unsigned)color <= ~OPAQUE_ALPHA, "a colour has 24 bits");
    require_blending(&held, opacity, mode, gain);
    Outline shape = take_shape(&held, outline);
    void *scratch = take_words(&held, fx_shape_scratch(&shape, image.width));
    if (scratch) fx_fill_shape(&image, &shape, color, opacity, mode, gain, scratch);
    return release_shape(&held, &shape, scratch);
}

static PyObject *py_erase_shape(PyObject *self, PyObject *args) {
    PyObject *pixels, *outline;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO", &pixels, &outline)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Grid image = take_grid(&held, pixels, 2, 4, 1);
    Outline shape = take_shape(&held, outline);
    void *scratch = take_words(&held, fx_shape_scratch(&shape, image.width));
    if (scratch) fx_erase_shape(&image, &shape, scratch);
    return release_shape(&held, &shape, scratch);
}

PyMethodDef fx_methods[] = {
    {"combine", py_combine, METH_VARARGS, NULL},
    {"emit", py_emit, METH_VARARGS, NULL},
    {"blur", py_blur, METH_VARARGS, NULL},
    {"add_light", py_add_light, METH_VARARGS, NULL},
    {"add_halos", py_add_halos, METH_VARARGS, NULL},
    {"cover_points", py_cover_points, METH_VARARGS, NULL},
    {"cover_box", py_cover_box, METH_VARARGS, NULL},
    {"fill_shape", py_fill_shape, METH_VARARGS, NULL},
    {"erase_shape", py_erase_shape, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
