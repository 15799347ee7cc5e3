/* Checks on what Python hands in. Past them, the loops may trust every size and pointer. */
#ifndef VCONSOLE_ARGUMENTS_H
#define VCONSOLE_ARGUMENTS_H

#ifndef Py_LIMITED_API
#define Py_LIMITED_API 0x030B0000
#endif
#include <Python.h>

#include "kernels.h"

/* The buffers that one call holds. After a failure, further requests do nothing. */
typedef struct {
    Py_buffer views[12];
    int count, failed;
} BufferArgs;

/* A contiguous buffer as `count` items; `columns` is the length of its second axis, or 0 without one. */
typedef struct {
    void *data;
    size_t count, columns;
} Items;

INLINE void hold_nothing(BufferArgs *held) { held->count = held->failed = 0; }
Items take_items(BufferArgs *held, PyObject *object, size_t item_size, int writable);
int require(BufferArgs *held, int condition, const char *message);
void take_target(BufferArgs *held, PyObject *image, PyObject *priorities, int first, int end, Target *target);
/* Sets MemoryError, and returns NULL. */
void *out_of_memory(BufferArgs *held);
/* Releases the buffers, and returns `result`, or None for NULL, or NULL after a failure. */
PyObject *release_buffers(BufferArgs *held, PyObject *result);

#endif
