/* Checks on what Python hands in. Past them, the loops may trust every size and pointer. */
#ifndef VCONSOLE_DOOR_H
#define VCONSOLE_DOOR_H

#ifndef Py_LIMITED_API
#define Py_LIMITED_API 0x030B0000
#endif
#include <Python.h>

#include "kernels.h"

/* The buffers that one call holds. After a failure, further requests do nothing. */
typedef struct {
    Py_buffer views[12];
    int count, failed;
} Door;

/* A contiguous buffer as `count` items; `columns` is the length of its second axis, or 0 without one. */
typedef struct {
    void *data;
    size_t count, columns;
} Items;

Items door_take(Door *door, PyObject *object, size_t item_size, int writable);
int door_require(Door *door, int condition, const char *message);
void door_target(Door *door, PyObject *image, PyObject *cover, int first, int last, Target *target);
/* Releases the buffers, and returns `result`, or None for NULL, or NULL after a failure. */
PyObject *door_close(Door *door, PyObject *result);

#endif
