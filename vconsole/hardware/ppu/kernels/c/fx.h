/* The FX unit's inner loops. numpy/fx.py and numpy/shapes.py define what they compute. */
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

typedef struct {
    const double *points; /* pairs of x and y */
    size_t corners;
    double radius, stroke_width, feather, nudge;
    int inverted;
} Outline;

typedef struct {
    int left, top, right, bottom;
} Bounds;

typedef struct {
    Grid light;
    int left, top, first, end, opacity;
} PlacedLight;

/* `shares` has room for a row; `scratch` for `fx_blur_scratch` words. `weights` may be NULL. */
void fx_combine(const Grid *target, const Grid *source, const Grid *weights, int opacity, int mode, int gain,
                int32_t *shares);
void fx_emit(const Grid *light, const Grid *image, const uint16_t *strengths);
size_t fx_blur_scratch(const Grid *light, const Kernel *kernel);
void fx_blur(const Grid *light, const Kernel *kernel, uint32_t *scratch);
void fx_add_light(const Grid *image, const Grid *light, const int *gains, int alpha_rule);

/* `clusters` has room for `count` boxes. `total` is unbroken light of a cluster's size; `scratch` is for its blur. */
size_t fx_cluster_halos(Bounds *clusters, const Grid *image, const PlacedLight *halos, size_t count, int reach);
void fx_add_cluster(const Grid *image, Bounds cluster, const PlacedLight *halos, size_t count, const Grid *total,
                    const Kernel *kernel, int alpha_rule, uint32_t *scratch);

/* `scratch` has room for `fx_shape_scratch` words, and is aligned for doubles. */
size_t fx_shape_scratch(const Outline *shape, int width);
void fx_cover_points(uint16_t *weights, const double *x, const double *y, size_t count, const Outline *shape,
                     void *scratch);
void fx_cover_box(const Grid *weights, int left, int top, const Outline *shape, void *scratch);
void fx_fill_shape(const Grid *image, const Outline *shape, uint32_t color, int opacity, int mode, int gain,
                   void *scratch);
void fx_erase_shape(const Grid *image, const Outline *shape, void *scratch);

INLINE int32_t within(int32_t value, int32_t highest) { return MIN(MAX(value, 0), highest); }

INLINE int row_is_opaque(const uint32_t *pixels, int width) {
    uint32_t all = OPAQUE_ALPHA;
    for (int x = 0; x < width; x++) all &= pixels[x];
    return all == OPAQUE_ALPHA;
}

#endif
