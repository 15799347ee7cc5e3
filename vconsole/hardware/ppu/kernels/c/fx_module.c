/* The FX unit's functions: each checks its arguments at the door and calls one loop. */
#include "door.h"

#include <stdlib.h>

#include "fx.h"

/* A 2-D or 3-D array, or a view of part of one. */
static Grid take_grid(Door *door, PyObject *object, int dimensions, Py_ssize_t item_size, int writable) {
    Grid grid = {NULL, 0, 0, 0, 0, 0};
    if (door->failed) return grid;
    Py_buffer *view = door->views + door->count;
    if (PyObject_GetBuffer(object, view, PyBUF_STRIDES | (writable ? PyBUF_WRITABLE : 0)) < 0) {
        door->failed = 1;
        return grid;
    }
    door->count++;
    if (!door_require(door, view->ndim == dimensions && view->itemsize == item_size, "an array has the wrong type"))
        return grid;
    int valid = !view->len || (uintptr_t)view->buf % item_size == 0, last = dimensions - 1;
    for (int axis = 0; axis < dimensions; axis++)
        valid &= view->shape[axis] <= MAX_SIDE && view->strides[axis] % item_size == 0;
    valid &= view->strides[last] == item_size || view->shape[last] < 2 || !view->len;
    if (!door_require(door, valid, "an array must be aligned and of a picture's size, with unbroken rows")) return grid;
    Grid taken = {view->buf, dimensions == 3 ? (int)view->shape[0] : 1, (int)view->shape[last - 1],
                  (int)view->shape[last], dimensions == 3 ? view->strides[0] : 0, view->strides[last - 1]};
    return taken;
}

static int require_same_size(Door *door, const Grid *first, const Grid *second) {
    return door_require(door, first->width == second->width && first->height == second->height, "the sizes differ");
}

static int require_light_for(Door *door, const Grid *light, const Grid *image) {
    door_require(door, light->planes == 1 || light->planes == 3 || light->planes == 4, "light has 1, 3 or 4 planes");
    return require_same_size(door, light, image);
}

static void *take_words(Door *door, size_t count) {
    void *memory = door->failed ? NULL : malloc((count + 1) * 4);
    if (!memory && !door->failed) {
        door->failed = 1;
        PyErr_NoMemory();
    }
    return memory;
}

static PyObject *py_combine(PyObject *self, PyObject *args) {
    PyObject *below, *above, *mask;
    int opacity, mode, gain;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOOiii", &below, &above, &mask, &opacity, &mode, &gain)) return NULL;
    Door door;
    door.count = door.failed = 0;
    Grid target = take_grid(&door, below, 2, 4, 1), source = take_grid(&door, above, 2, 4, 0);
    Grid weights = mask == Py_None ? target : take_grid(&door, mask, 2, 2, 0);
    require_same_size(&door, &target, &source);
    require_same_size(&door, &target, &weights);
    door_require(&door, (unsigned)opacity <= WHOLE && (unsigned)mode <= CROSS_FADE && (unsigned)gain <= MAX_GAIN,
                 "a blending setting is out of range");
    int32_t *shares = take_words(&door, target.width);
    if (shares) fx_combine(&target, &source, mask == Py_None ? NULL : &weights, opacity, mode, gain, shares);
    free(shares);
    return door_close(&door, NULL);
}

static PyObject *py_emit(PyObject *self, PyObject *args) {
    PyObject *planes, *pixels, *table;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOO", &planes, &pixels, &table)) return NULL;
    Door door;
    door.count = door.failed = 0;
    Grid light = take_grid(&door, planes, 3, 4, 1), image = take_grid(&door, pixels, 2, 4, 0);
    Items strengths = door_take(&door, table, 2, 0);
    door_require(&door, strengths.count == LUMA_LEVELS, "there must be a strength for each level of luma");
    if (require_light_for(&door, &light, &image)) fx_emit(&light, &image, strengths.data);
    return door_close(&door, NULL);
}

static PyObject *py_blur(PyObject *self, PyObject *args) {
    PyObject *planes, *table;
    long long scale;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOL", &planes, &table, &scale)) return NULL;
    Door door;
    door.count = door.failed = 0;
    Grid light = take_grid(&door, planes, 3, 4, 1);
    Items taps = door_take(&door, table, 4, 0);
    door_require(&door, taps.count && taps.columns == 2, "the taps must be rows of offset and coefficient");
    door_require(&door, 0 <= scale && scale <= UINT32_MAX, "the scale is out of range");
    /* A copy, since the caller's table could lie inside the light that is being written. */
    int32_t *pairs = take_words(&door, taps.count);
    Kernel kernel = {pairs, taps.count / 2, 0, (uint32_t)scale};
    for (size_t i = 0; pairs && i < taps.count; i++) pairs[i] = ((const int32_t *)taps.data)[i];
    for (size_t i = 0; pairs && i < taps.count; i += 2)
        if (door_require(&door, (unsigned)pairs[i] <= MAX_SIDE, "a tap is out of range"))
            kernel.reach = MAX(kernel.reach, pairs[i]);
    uint32_t *scratch = take_words(&door, fx_blur_scratch(&light, &kernel));
    if (scratch) fx_blur(&light, &kernel, scratch);
    free(scratch);
    free(pairs);
    return door_close(&door, NULL);
}

static PyObject *py_add_light(PyObject *self, PyObject *args) {
    PyObject *pixels, *planes;
    int gains[4], rule;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO(iiii)i", &pixels, &planes, gains, gains + 1, gains + 2, gains + 3, &rule))
        return NULL;
    Door door;
    door.count = door.failed = 0;
    Grid image = take_grid(&door, pixels, 2, 4, 1), light = take_grid(&door, planes, 3, 4, 0);
    for (int i = 0; i < 4; i++) door_require(&door, (unsigned)gains[i] <= MAX_GAIN, "a gain is out of range");
    door_require(&door, (unsigned)rule <= ADD_ALPHA, "there is no such rule for alpha");
    if (require_light_for(&door, &light, &image)) fx_add_light(&image, &light, gains, rule);
    return door_close(&door, NULL);
}

static PyObject *py_outline_distance(PyObject *self, PyObject *args) {
    PyObject *out, *xs, *ys, *corners;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOOO", &out, &xs, &ys, &corners)) return NULL;
    Door door;
    door.count = door.failed = 0;
    Items distances = door_take(&door, out, 8, 1), x = door_take(&door, xs, 8, 0), y = door_take(&door, ys, 8, 0);
    Items points = door_take(&door, corners, 8, 0);
    door_require(&door, points.count && points.columns == 2, "the points must be rows of x and y");
    if (door_require(&door, x.count == distances.count && y.count == distances.count, "the sizes differ"))
        fx_outline_distance(distances.data, x.data, y.data, x.count, points.data, points.count / 2);
    return door_close(&door, NULL);
}

PyMethodDef fx_methods[] = {
    {"combine", py_combine, METH_VARARGS, NULL},
    {"emit", py_emit, METH_VARARGS, NULL},
    {"blur", py_blur, METH_VARARGS, NULL},
    {"add_light", py_add_light, METH_VARARGS, NULL},
    {"outline_distance", py_outline_distance, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
