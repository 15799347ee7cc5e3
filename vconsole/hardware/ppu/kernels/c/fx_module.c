/* The FX unit's functions: each checks its arguments and calls one loop. */
#include "arguments.h"

#include <stdlib.h>

#include "fx.h"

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
    void *memory = held->failed ? NULL : malloc((count + 1) * 4);
    if (!memory && !held->failed) out_of_memory(held);
    return memory;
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
    require(&held, (unsigned)opacity <= WHOLE && (unsigned)mode <= CROSS_FADE && (unsigned)gain <= MAX_GAIN,
                 "a blending setting is out of range");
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
    Items taps = take_items(&held, table, 4, 0);
    require(&held, taps.count && taps.columns == 2, "the taps must be rows of offset and coefficient");
    require(&held, 0 <= scale && scale <= UINT32_MAX, "the scale is out of range");
    /* A copy, since the caller's table could lie inside the light that is being written. */
    int32_t *pairs = take_words(&held, taps.count);
    Kernel kernel = {pairs, taps.count / 2, 0, (uint32_t)scale};
    for (size_t i = 0; pairs && i < taps.count; i++) pairs[i] = ((const int32_t *)taps.data)[i];
    for (size_t i = 0; pairs && i < taps.count; i += 2)
        if (require(&held, (unsigned)pairs[i] <= MAX_SIDE, "a tap is out of range"))
            kernel.reach = MAX(kernel.reach, pairs[i]);
    uint32_t *scratch = take_words(&held, fx_blur_scratch(&light, &kernel));
    if (scratch) fx_blur(&light, &kernel, scratch);
    free(scratch);
    free(pairs);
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

static PyObject *py_outline_distance(PyObject *self, PyObject *args) {
    PyObject *out, *xs, *ys, *corners;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOOO", &out, &xs, &ys, &corners)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items distances = take_items(&held, out, 8, 1), x = take_items(&held, xs, 8, 0), y = take_items(&held, ys, 8, 0);
    Items points = take_items(&held, corners, 8, 0);
    require(&held, points.count && points.columns == 2, "the points must be rows of x and y");
    if (require(&held, x.count == distances.count && y.count == distances.count, "the sizes differ"))
        fx_outline_distance(distances.data, x.data, y.data, x.count, points.data, points.count / 2);
    return release_buffers(&held, NULL);
}

PyMethodDef fx_methods[] = {
    {"combine", py_combine, METH_VARARGS, NULL},
    {"emit", py_emit, METH_VARARGS, NULL},
    {"blur", py_blur, METH_VARARGS, NULL},
    {"add_light", py_add_light, METH_VARARGS, NULL},
    {"outline_distance", py_outline_distance, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
