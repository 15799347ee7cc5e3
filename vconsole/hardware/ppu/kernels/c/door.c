#include "door.h"

int door_require(Door *door, int condition, const char *message) {
    if (!door->failed && !condition) {
        PyErr_SetString(PyExc_ValueError, message);
        door->failed = 1;
    }
    return !door->failed;
}

Items door_take(Door *door, PyObject *object, size_t item_size, int writable) {
    Items items = {NULL, 0, 0};
    if (!door_require(door, door->count < (int)(sizeof door->views / sizeof *door->views), "too many buffers"))
        return items;
    Py_buffer *view = door->views + door->count;
    if (PyObject_GetBuffer(object, view, PyBUF_ND | (writable ? PyBUF_WRITABLE : 0)) < 0) {
        door->failed = 1;
        return items;
    }
    door->count++;
    size_t alignment = item_size % 8 == 0 ? 8 : item_size % 4 == 0 ? 4 : item_size % 2 == 0 ? 2 : 1;
    if (!door_require(door, view->len % item_size == 0 && (!view->len || (uintptr_t)view->buf % alignment == 0),
                      "a buffer is not a whole number of aligned items"))
        return items;
    items.data = view->buf;
    items.count = view->len / item_size;
    if (view->ndim == 2 && (size_t)view->itemsize == item_size) items.columns = view->shape[1];
    return items;
}

void door_target(Door *door, PyObject *image, PyObject *cover, int first, int last, Target *target) {
    Items pixels = door_take(door, image, 4, 1);
    Target empty = {NULL, NULL, 0, 0, 0, 0};
    *target = empty;
    if (!door_require(door, pixels.count && pixels.columns && pixels.columns <= MAX_SIDE &&
                                pixels.count / pixels.columns <= MAX_SIDE,
                      "the image must be a 2-D array of 32-bit pixels"))
        return;
    Target whole = {pixels.data, NULL, (int)pixels.columns, (int)(pixels.count / pixels.columns), first, last};
    *target = whole;
    door_require(door, 0 <= first && first <= last && last <= whole.height, "the lines lie outside the image");
    if (cover == Py_None) return;
    Items marks = door_take(door, cover, 1, 1);
    door_require(door, marks.count == pixels.count, "the cover must have a byte for each pixel");
    target->cover = marks.data;
}

PyObject *door_close(Door *door, PyObject *result) {
    while (door->count) PyBuffer_Release(door->views + --door->count);
    if (door->failed) {
        Py_XDECREF(result);
        return NULL;
    }
    /* Not Py_RETURN_NONE: newer headers skip the reference count, which Python 3.11 needs. */
    return result ? result : Py_NewRef(Py_None);
}
