#include "arguments.h"

int require(BufferArgs *held, int condition, const char *message) {
    if (!held->failed && !condition) {
        PyErr_SetString(PyExc_ValueError, message);
        held->failed = 1;
    }
    return !held->failed;
}

Items take_items(BufferArgs *held, PyObject *object, size_t item_size, int writable) {
    Items items = {NULL, 0, 0};
    if (!require(held, held->count < (int)(sizeof held->views / sizeof *held->views), "too many buffers"))
        return items;
    Py_buffer *view = held->views + held->count;
    if (PyObject_GetBuffer(object, view, PyBUF_ND | (writable ? PyBUF_WRITABLE : 0)) < 0) {
        held->failed = 1;
        return items;
    }
    held->count++;
    size_t alignment = item_size % 8 == 0 ? 8 : item_size % 4 == 0 ? 4 : item_size % 2 == 0 ? 2 : 1;
    if (!require(held, view->len % item_size == 0 && (!view->len || (uintptr_t)view->buf % alignment == 0),
                      "a buffer is not a whole number of aligned items"))
        return items;
    items.data = view->buf;
    items.count = view->len / item_size;
    if (view->ndim == 2 && (size_t)view->itemsize == item_size) items.columns = view->shape[1];
    return items;
}

void take_target(BufferArgs *held, PyObject *image, PyObject *priorities, int first, int end, Target *target) {
    Items pixels = take_items(held, image, 4, 1);
    Target empty = {NULL, NULL, 0, 0, 0, 0};
    *target = empty;
    if (!require(held, pixels.count && pixels.columns && pixels.columns <= MAX_SIDE &&
                                pixels.count / pixels.columns <= MAX_SIDE,
                      "the image must be a 2-D array of 32-bit pixels"))
        return;
    Target whole = {pixels.data, NULL, (int)pixels.columns, (int)(pixels.count / pixels.columns), first, end};
    *target = whole;
    require(held, 0 <= first && first <= end && end <= whole.height, "the lines lie outside the image");
    if (priorities == Py_None) return;
    Items marks = take_items(held, priorities, 1, 1);
    require(held, marks.count == pixels.count, "the priority buffer must have a byte for each pixel");
    target->priorities = marks.data;
}

void *out_of_memory(BufferArgs *held) {
    held->failed = 1;
    return PyErr_NoMemory();
}

PyObject *release_buffers(BufferArgs *held, PyObject *result) {
    while (held->count) PyBuffer_Release(held->views + --held->count);
    if (held->failed) {
        Py_XDECREF(result);
        return NULL;
    }
    /* Not Py_RETURN_NONE: newer headers skip the reference count, which Python 3.11 needs. */
    return result ? result : Py_NewRef(Py_None);
}
