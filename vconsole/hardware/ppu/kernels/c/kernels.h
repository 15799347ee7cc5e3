/* The PPU's inner loops. The NumPy modules beside this folder define what they compute.
 *
 * Colours are integer arithmetic. Coordinates are IEEE doubles, evaluated in the same order as in the
 * NumPy twin and never fused (-ffp-contract=off), so the two agree bit for bit.
 */
#ifndef VCONSOLE_KERNELS_H
#define VCONSOLE_KERNELS_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "pixels are little-endian words; this machine uses the NumPy back end"
#endif

#ifdef _MSC_VER
#pragma fp_contract(off)
#define INLINE static __forceinline
#define NOINLINE static __declspec(noinline)
#else
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline)) /* A hot loop then has the registers to itself. */
#endif
#define RESTRICT __restrict

#if defined(__x86_64__) || defined(_M_X64)
#define HAVE_AVX2 1
#include <immintrin.h>
#ifdef _MSC_VER
#define AVX2
#else
#define AVX2 __attribute__((target("avx2")))
#endif
#endif

/* Set at import when the processor has AVX2; tests clear it to reach the portable code. */
extern int use_avx2;

#define MAX_SIDE 32768
#define CACHE_LINE 64
#define TIE_BIAS (1.0 / 1048576.0)
#define FAR 1073741824.0
#define NO_HOLE (-1)
#define DIRECT_COLOR (-2)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { NORMAL, ADD, SUBTRACT, MULTIPLY, SCREEN, HALF, HALF_SUBTRACT };
enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_BLANK, WRAP_TILE_ZERO = 4 };
enum { EDGE_BLANK, EDGE_STRETCH };
enum { ORDER_ROWS, ORDER_COLUMNS, ORDER_GRID, ORDER_WRAPS = 4 };
enum { TILE_NONE, TILE_LOW, TILE_HIGH };

#define CELL_FLIP_X (1u << 24)
#define CELL_FLIP_Y (1u << 25)
#define CELL_TRANSPOSE (1u << 26)
#define CELL_PRIORITY (1u << 27)
#define CELL_EMPTY (1u << 28)

typedef struct {
    int64_t x, y;
    double matrix[9];
} Placement;

typedef struct {
    int32_t x, y;
    uint16_t width, height;
    uint32_t tile;
    uint16_t source;
    uint8_t palette, enabled, flip_x, flip_y, turn, plane, priority, alpha, blend, unused;
    uint32_t effect;
    int64_t tag;
    float pivot[2], origin[2];
    double transform[9];
} Entry;

/* Each field with its offset in `ENTRY` (record/oam_entry.py). A test compares the two lists. */
#define ENTRY_FIELDS(FIELD)                                                                                          \
    FIELD(x, 0) FIELD(y, 4) FIELD(width, 8) FIELD(height, 10) FIELD(tile, 12) FIELD(source, 16) FIELD(palette, 18)   \
    FIELD(enabled, 19) FIELD(flip_x, 20) FIELD(flip_y, 21) FIELD(turn, 22) FIELD(plane, 23) FIELD(priority, 24)      \
    FIELD(alpha, 25) FIELD(blend, 26) FIELD(unused, 27) FIELD(effect, 28) FIELD(tag, 32) FIELD(pivot, 40)            \
    FIELD(origin, 48) FIELD(transform, 56)
#define ASSERT_OFFSET(name, offset) static_assert(offsetof(Entry, name) == offset, "Entry." #name " has moved");
ENTRY_FIELDS(ASSERT_OFFSET)
static_assert(sizeof(Entry) == 128, "an OAM entry has 128 bytes");
static_assert(sizeof(Placement) == 88, "a placement is eleven registers");

typedef struct {
    int32_t left, top, right, bottom;
} Box;

/* What is drawn on: lines first..end-1 of an image. `priorities` may be NULL; it holds a TILE_ value a pixel. */
typedef struct {
    uint32_t *pixels;
    uint8_t *priorities;
    int width, height, first, end;
} Target;

/* What is drawn with. `palette_rows` gives each palette's row of `colors`, once or for every line. */
typedef struct {
    const uint8_t *tiles;
    size_t tile_count;
    const uint32_t *colors;
    const int32_t *palette_rows;
    size_t palette_count, rows_stride;
} Paint;

typedef struct {
    const uint32_t *cells;
    int columns, rows;
    const Placement *placements;
    size_t placement_stride;
    int left, right, solid_zero, wrap, edge, wrap_columns, wrap_rows, mosaic, alpha, blend;
    int is_inverse, marks_levels, column_origin;
    /* NULL, or `column_count` vertical scrolls, once or for every line. */
    const int64_t *column_scrolls;
    size_t column_count, column_stride;
} Layer;

typedef struct {
    const uint8_t *pixels;
    int width, height, hole;
} Sheet;

typedef struct {
    const Entry *entries;
    size_t count;
    const Placement *placement;
    const int32_t *clips;
    const Sheet *sheets;
    size_t sheet_count;
    const uint32_t *under;
    int number, alpha, first_palette, palettes, tile_order, left;
} Plane;

typedef struct {
    int sprites, pixels, counts_off_side, drops_earlier, first_entry;
} Limits;

/* The bits of a pixel's attributes, and the three values of its LIGHT_BITS. */
enum { LEVEL_BITS = 3, NO_MATH = 4, LIGHT_BITS = 24, KEEPS_LIGHT = 8, HIGHLIGHTS = 16, SHADOWS = 24 };
#define MIX_SETTINGS 5
/* The scratch for mix_lines has so many words for each column, and then for each source. */
#define MIX_SCRATCH_LINES 6
#define MIX_SCRATCH_PER_SOURCE 3

typedef struct {
    int32_t source, level, main, sub, alpha, blend, takes_math, is_plane;
} MixStep;

typedef struct {
    int black, math, backdrop_takes_math, sub_screen, half, subtract, shadow;
} MixStyle;

typedef struct {
    uint8_t step_of[256], level_of[256], shadowed[256], highlighted[256];
} Curves;

typedef struct {
    uint32_t *images;
    uint8_t *attributes;
    size_t source_count;
    const MixStep *steps;
    size_t step_count;
    const int64_t *settings;
    const Curves *curves;
    MixStyle style;
} Mix;

/* Where a sprite is on the screen. Unless it is `plain`, `inverse` takes the screen to its quad. */
typedef struct {
    Box box;
    int plain, affine;
    double inverse[9];
} Placed;

/* A batch's arrays, by element. `turns` is NULL, or a cosine for each entry wanted and then a sine for each. */
typedef struct {
    const double *x, *y, *alpha, *turns;
    const int64_t *tile, *generation;
    const uint8_t *flip_x;
} Batch;

/* The first cache line of a block that has CACHE_LINE bytes to spare. */
INLINE void *align_to_cache_line(void *block) { return (char *)block + (0 - (uintptr_t)block) % CACHE_LINE; }

INLINE uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Compared as words, which is quicker. The shift drops the sign of a zero. */
INLINE int is_identity(const double *m) {
    uint64_t zeros = bits_of(m[1]) | bits_of(m[2]) | bits_of(m[3]) | bits_of(m[5]) | bits_of(m[6]) | bits_of(m[7]);
    return !(zeros << 1 | (bits_of(m[0]) ^ bits_of(1)) | (bits_of(m[4]) ^ bits_of(1)) | (bits_of(m[8]) ^ bits_of(1)));
}

int invert(const double *matrix, double *inverse);
int place_any(const Entry *entry, const Placement *plane, int width, int height, Placed *placed);
void sprite_boxes(const Entry *entries, size_t count, const Placement *planes, unsigned enabled, int width, int height,
                  Box *boxes);
int limit_sprites(const Box *boxes, size_t count, const Limits *limits, int width, int height, int32_t *clips);
/* These three return 0 if there is no memory for their scratch. */
int draw_tiles(const Target *target, const Paint *paint, const Layer *layer);
int draw_sprites(const Target *target, const Paint *paint, const Plane *plane);
int draw_sprites_on_two_cores(const Target *target, const Paint *paint, const Plane *plane);
void mix_lines(const Target *target, const Mix *mix, uint32_t *scratch);
int pack_batch(const Entry *model, const Batch *batch, const int64_t *order, size_t count, Entry *entries);

/* Returns 0 if the sprite is not drawn. Most have no transform and no origin, and need only whole numbers. */
INLINE int place_sprite(const Entry *entry, const Placement *plane, int width, int height, Placed *placed) {
    if (!entry->enabled || entry->width < 8 || entry->height < 8) return 0;
    placed->plain = is_identity(entry->transform) && is_identity(plane->matrix);
    if (!placed->plain || entry->origin[0] != 0 || entry->origin[1] != 0)
        return place_any(entry, plane, width, height, placed);
    int64_t x = (int64_t)entry->x - (int32_t)plane->x, y = (int64_t)entry->y - (int32_t)plane->y;
    int64_t reach = (int64_t)FAR;
    if (x <= -reach || x >= reach || y <= -reach || y >= reach) return 0;
    Box box = {(int32_t)x, (int32_t)y, (int32_t)x + (entry->width & ~7), (int32_t)y + (entry->height & ~7)};
    placed->box = box;
    return 1;
}

#endif
