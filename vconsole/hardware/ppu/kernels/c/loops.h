/* The loops over pixels, once in portable C and once with AVX2.
 *
 * Tiles and sprites are drawn in two moves. Their art is first coloured into a patch of whole pixels, in which
 * a hole has alpha 0; the patch is then stamped or blended onto the image.
 */
#ifndef VCONSOLE_LOOPS_H
#define VCONSOLE_LOOPS_H

#include "kernels.h"

#define NOWHERE INT32_MIN

/* Rows of pixels, `stride` apart. */
typedef struct {
    uint32_t *pixels;
    size_t stride;
    int width, height;
} Patch;

/* Art eight pixels wide: its first index, and the steps to the next ones. It is all holes if `first` is NULL. */
typedef struct {
    const uint8_t *first;
    const uint32_t *palette;
    ptrdiff_t across, down;
} Block;

typedef struct {
    /* Fills `out` from a block for every eight columns. Returns whether some pixel may be translucent. */
    int (*color)(Patch out, const Block *blocks, int hole);
    /* Fills `out` with what lies under the screen from (left, top), by the affine map `inverse` into `art`.
     * Its stride is its width rounded up to eight, and the padding gets holes. A hole must follow `art`. */
    void (*sample)(Patch out, Patch art, const double *inverse, int left, int top);
    /* The layer pixel under each of a line's columns, or NOWHERE. It may write up to a multiple of eight. */
    void (*project)(int32_t *us, int32_t *vs, int count, const double *inverse, int y);
    /* Blits colours whose alpha is 0 or 255. A patch would be passed through memory, which small sprites feel. */
    void (*stamp)(uint32_t *onto, size_t onto_stride, int width, int height, const uint32_t *colors, size_t stride);
    /* Colours and stamps `count` whole cells in one move, each of the eight lines `shifts` columns to the left. It
     * rewrites, unchanged, up to eight pixels either side of a line. It may give up, and return 0, at any cell.
     * NULL where it would be no quicker than the two moves. */
    int (*stamp_cells)(Patch onto, const int *shifts, const Block *blocks, int count, int hole);
    /* Blits any colours, with their own alpha times `alpha`. */
    void (*blend)(Patch onto, const uint32_t *colors, size_t stride, int alpha, int mode);
    void (*fill)(uint32_t *pixels, size_t count, uint32_t color);
    void (*to_screen)(const uint32_t *pixels, uint8_t *screen, size_t count, int brightness);
} Loops;

extern const Loops portable_loops, avx2_loops;

INLINE const Loops *loops(void) {
#ifdef HAVE_AVX2
    if (use_avx2) return &avx2_loops;
#endif
    return &portable_loops;
}

/* Not zero in the top byte unless the alpha is 0 or 255. */
INLINE uint32_t translucency(uint32_t color) { return color ^ (0u - (color >> 31)); }

INLINE void blit(Patch onto, const uint32_t *colors, size_t stride, int translucent, int alpha, int mode) {
    if (translucent || alpha != 255 || mode != NORMAL) loops()->blend(onto, colors, stride, alpha, mode);
    else loops()->stamp(onto.pixels, onto.stride, onto.width, onto.height, colors, stride);
}

INLINE const uint32_t *palette_on_line(const Paint *paint, int y, size_t palette) {
    return paint->colors + (size_t)paint->palette_rows[y * paint->rows_stride + palette] * 256;
}

#endif
