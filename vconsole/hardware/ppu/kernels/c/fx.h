/* The FX unit's inner loops. numpy/fx.py defines what they compute. */
#ifndef VCONSOLE_FX_H
#define VCONSOLE_FX_H

#include "kernels.h"

#define WHOLE 1024
#define CROSS_FADE 7
#define UNIT_GAIN 4096
#define MAX_GAIN (256 * UNIT_GAIN)
#define NARROW_GAIN (16 * UNIT_GAIN) /* up to here the products fit 32 bits */
#define WHITE_LIGHT 1020
#define MAX_LIGHT 16383
#define LUMA_LEVELS (255 * 64 + 1)
#define OPAQUE_ALPHA 0xFF000000u

enum { KEEP_ALPHA, SCREEN_ALPHA, ADD_ALPHA };

/* Planes of rows. The items of a row are adjacent; rows and planes may lie anywhere, as in a NumPy view. */
typedef struct {
    char *data;
    int planes, height, width;
    ptrdiff_t plane_stride, row_stride;
} Grid;

#define ROW(type, grid, plane, y) ((type *)((grid)->data + (plane) * (grid)->plane_stride + (y) * (grid)->row_stride))

/* Defines `name`, which runs `name_loop` as compiled for AVX2 where the processor has it. */
#ifdef HAVE_AVX2
#define DISPATCH(name, parameters, arguments)                                                                        \
    AVX2 static void name##_avx2 parameters { name##_loop arguments; }                                               \
    void name parameters {                                                                                           \
        if (use_avx2) name##_avx2 arguments;                                                                         \
        else name##_loop arguments;                                                                                  \
    }
#else
#define DISPATCH(name, parameters, arguments)                                                                        \
    void name parameters { name##_loop arguments; }
#endif

typedef struct {
    const int32_t *taps; /* pairs of offset and coefficient */
    size_t count;
    int reach;
    uint32_t scale;
} Kernel;

/* `shares` has room for a row; `scratch` for `fx_blur_scratch` words. `weights` may be NULL. */
void fx_combine(const Grid *target, const Grid *source, const Grid *weights, int opacity, int mode, int gain,
                int32_t *shares);
void fx_emit(const Grid *light, const Grid *image, const uint16_t *strengths);
size_t fx_blur_scratch(const Grid *light, const Kernel *kernel);
void fx_blur(const Grid *light, const Kernel *kernel, uint32_t *scratch);
void fx_add_light(const Grid *image, const Grid *light, const int *gains, int alpha_rule);
void fx_outline_distance(double *distances, const double *x, const double *y, size_t count, const double *points,
                         size_t corners);

INLINE int32_t within(int32_t value, int32_t highest) { return MIN(MAX(value, 0), highest); }

INLINE int row_is_opaque(const uint32_t *pixels, int width) {
    uint32_t all = OPAQUE_ALPHA;
    for (int x = 0; x < width; x++) all &= pixels[x];
    return all == OPAQUE_ALPHA;
}

#endif
