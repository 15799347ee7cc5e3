/* From the sound channels' edges to samples. The definition is numpy/sound.py.
 *
 * Until the high-pass filter, every value is a small multiple of 1/32, so the order of the sums does not matter.
 */
#include "arguments.h"

#include <stdlib.h>

#include "fx.h"

#define OVERSAMPLING 8
#define FRACTION_BITS 12
#define GRID_PER_TICK 375
#define TAPS 32
#define HIGH_PASS_MEMORY 128
#define MAX_SAMPLES 4096
#define MAX_STEPS (1 << 20)
/* Doubles of this size are whole numbers, so adding it rounds as rint does, without a call. */
#define ROUNDER 6755399441055744.0

/* The edges of each side, shared among the points of the grid. */
typedef struct {
    double *sides[2];
    int64_t size, origin;
    int stereo;
} EdgeGrid;

INLINE void add_edge(const EdgeGrid *grid, int64_t tick, double left, double right) {
    int64_t place = tick * GRID_PER_TICK - grid->origin;
    int64_t point = place >> FRACTION_BITS;
    if (point < 0 || point >= grid->size) return;
    int unit = 1 << FRACTION_BITS;
    int fraction = (int)(place & (unit - 1));
    int third = fraction * fraction >> (FRACTION_BITS + 1);
    int first = third - fraction + unit / 2;
    for (int side = 0; side <= grid->stereo; side++) {
        double *points = grid->sides[side] + point, height = side ? right : left;
        points[0] += first * height;
        points[1] += (unit - first - third) * height;
        points[2] += third * height;
    }
}

static int add_jump(const EdgeGrid *grid, PyObject *jump) {
    long long tick;
    double left, right;
    if (!PyArg_ParseTuple(jump, "Ldd", &tick, &left, &right)) return 0;
    add_edge(grid, tick, left, right);
    return 1;
}

static int add_steps(const EdgeGrid *grid, PyObject *run) {
    PyObject *waveform;
    int position, length, left_gain, right_gain;
    long long tick, step_ticks;
    if (!PyArg_ParseTuple(run, "SiiLLii", &waveform, &position, &length, &tick, &step_ticks, &left_gain, &right_gain))
        return 0;
    const uint8_t *levels = (const uint8_t *)PyBytes_AsString(waveform);
    Py_ssize_t cycle = PyBytes_Size(waveform);
    if (position < 0 || position >= cycle || length > MAX_STEPS) {
        PyErr_SetString(PyExc_ValueError, "a run of steps is out of range");
        return 0;
    }
    for (int step = 0; step < length; step++) {
        int level = levels[position];
        position = position + 1 == cycle ? 0 : position + 1;
        double change = levels[position] - level;
        if (change != 0) add_edge(grid, tick + step * step_ticks, change * left_gain, change * right_gain);
    }
    return 1;
}

/* Most points are 0, so each of the others is spread over the samples that it reaches. `padded` starts TAPS - 1
 * samples before the first difference. */
INLINE void low_pass_loop(const double *points, int samples, const double *kernel, double *padded) {
    double by_phase[OVERSAMPLING][TAPS];
    for (int phase = 0; phase < OVERSAMPLING; phase++)
        for (int tap = 0; tap < TAPS; tap++) by_phase[phase][tap] = kernel[(TAPS - 1 - tap) * OVERSAMPLING + phase];
    for (int sample = 0; sample < samples; sample++, points += OVERSAMPLING) {
        uint64_t any = 0;
        for (int phase = 0; phase < OVERSAMPLING; phase++) any |= bits_of(points[phase]);
        if (!any) continue;
        double sums[TAPS] = {0};
        for (int phase = 0; phase < OVERSAMPLING; phase++)
            if (points[phase] != 0)
                for (int tap = 0; tap < TAPS; tap++) sums[tap] += by_phase[phase][tap] * points[phase];
        for (int tap = 0; tap < TAPS; tap++) padded[sample + tap] += sums[tap];
    }
}

DISPATCH(low_pass, (const double *points, int samples, const double *kernel, double *padded),
         (points, samples, kernel, padded))

INLINE void high_pass_loop(double *differences, int count, double leak) {
    for (int reach = 1; reach < HIGH_PASS_MEMORY; reach *= 2) {
        count -= reach;
        for (int i = 0; i < count; i++) differences[i] = differences[i + reach] + differences[i] * leak;
        leak *= leak;
    }
}

DISPATCH(high_pass, (double *differences, int count, double leak), (differences, count, leak))

/* Works in place. Returns where the level of the first output sample then lies. */
static const double *to_levels(double *differences, int count, double leak) {
    if (leak == 0) {
        for (int i = 1; i < count; i++) differences[i] += differences[i - 1];
        return differences + HIGH_PASS_MEMORY;
    }
    high_pass(differences, count, leak);
    return differences + 1;
}

static int add_all(const EdgeGrid *grid, PyObject *list, int (*add)(const EdgeGrid *, PyObject *)) {
    for (Py_ssize_t i = 0; i < PyList_Size(list); i++) {
        PyObject *item = Py_NewRef(PyList_GetItem(list, i));
        int added = PyTuple_Check(item) && add(grid, item);
        Py_DECREF(item);
        if (!added && !PyErr_Occurred()) PyErr_SetString(PyExc_TypeError, "an edge must be a tuple");
        if (!added) return 0;
    }
    return 1;
}

static PyObject *py_synthesize(PyObject *self, PyObject *args) {
    PyObject *target, *jumps, *runs, *table;
    long long origin;
    int stereo;
    double leak, scale;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO!O!Lp(Odd)", &target, &PyList_Type, &jumps, &PyList_Type, &runs, &origin, &stereo,
                          &table, &leak, &scale))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items output = take_items(&held, target, 8, 1), kernel = take_items(&held, table, 8, 0);
    require(&held, output.columns == 2 && output.count <= 2 * MAX_SAMPLES, "the output must be a block of pairs");
    if (!require(&held, kernel.count == TAPS * OVERSAMPLING, "the filter has the wrong size"))
        return release_buffers(&held, NULL);
    int wanted = (int)(output.count / 2);
    int samples = TAPS + HIGH_PASS_MEMORY + wanted - 1;
    size_t grid_length = (size_t)(samples + 1) * OVERSAMPLING;
    size_t side_length = grid_length + samples + TAPS;
    double *scratch = calloc((stereo + 1) * side_length, sizeof(double));
    if (!scratch) return release_buffers(&held, out_of_memory(&held));
    EdgeGrid grid = {.sides = {scratch, scratch + stereo * side_length},
                     .size = (int64_t)samples * OVERSAMPLING,
                     .origin = origin * (OVERSAMPLING << FRACTION_BITS),
                     .stereo = stereo};
    held.failed = !add_all(&grid, jumps, add_jump) || !add_all(&grid, runs, add_steps);
    const double *levels = NULL;
    for (int side = 0; side < 2 && !held.failed; side++) {
        if (side <= stereo) {
            double *padded = grid.sides[side] + grid_length;
            low_pass(grid.sides[side], samples, kernel.data, padded);
            levels = to_levels(padded + TAPS - 1, samples - TAPS + 1, leak);
        }
        for (int i = 0; i < wanted; i++) ((double *)output.data)[2 * i + side] = levels[i] * scale;
    }
    free(scratch);
    return release_buffers(&held, NULL);
}

static PyObject *py_add_samples(PyObject *self, PyObject *args) {
    PyObject *target, *recording;
    double left, right;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOdd", &target, &recording, &left, &right)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items output = take_items(&held, target, 8, 1), frames = take_items(&held, recording, 2, 0);
    size_t channels = frames.columns;
    if (require(&held, output.columns == 2 && channels && frames.count / channels == output.count / 2,
                "there must be a frame for each pair of the output")) {
        double *pairs = output.data;
        const int16_t *samples = frames.data;
        for (size_t i = 0; i < output.count / 2; i++) {
            pairs[2 * i] += samples[i * channels] * left;
            pairs[2 * i + 1] += samples[i * channels + channels - 1] * right;
        }
    }
    return release_buffers(&held, NULL);
}

static PyObject *py_round_samples(PyObject *self, PyObject *args) {
    PyObject *target, *source;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO", &target, &source)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items output = take_items(&held, target, 2, 1), levels = take_items(&held, source, 8, 0);
    if (require(&held, output.count == levels.count, "the sizes differ"))
        for (size_t i = 0; i < output.count; i++) {
            double level = MIN(MAX(((const double *)levels.data)[i], -32768.0), 32767.0);
            ((int16_t *)output.data)[i] = (int16_t)(int32_t)(level + ROUNDER - ROUNDER);
        }
    return release_buffers(&held, NULL);
}

PyMethodDef sound_methods[] = {
    {"add_samples", py_add_samples, METH_VARARGS, NULL},
    {"round_samples", py_round_samples, METH_VARARGS, NULL},
    {"synthesize", py_synthesize, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
