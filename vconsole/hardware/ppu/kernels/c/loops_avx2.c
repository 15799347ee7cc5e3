/* The loops over pixels with AVX2, a run of eight at a time. */
#include <math.h>
#include <string.h>

#include "loops.h"

#ifdef HAVE_AVX2
#define TARGET AVX2
#include "loops_shared.h"

typedef __m256i Run;

/* Unrolled, so that an array indexed by `i` can stay in registers. */
#ifdef _MSC_VER
#define EACH_OF_8(i) for (int i = 0; i < 8; i++)
#else
#define EACH_OF_8(i) _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++)
#endif

AVX2 INLINE Run load(const uint32_t *pixels) { return _mm256_loadu_si256((const Run *)pixels); }
AVX2 INLINE void store(void *pixels, Run run) { _mm256_storeu_si256((Run *)pixels, run); }

/* `set` in the lanes where the top bit of `choice` is set, and `clear` in the others. */
AVX2 INLINE Run choose(Run choice, Run set, Run clear) {
    return _mm256_castps_si256(
        _mm256_blendv_ps(_mm256_castsi256_ps(clear), _mm256_castsi256_ps(set), _mm256_castsi256_ps(choice)));
}

AVX2 INLINE Run translucencies(Run colors) { return _mm256_xor_si256(colors, _mm256_srai_epi32(colors, 31)); }

AVX2 INLINE int any_translucent(Run found) { return !_mm256_testz_si256(found, _mm256_set1_epi32((int)OPAQUE)); }

/* Rewrites a block that is mirrored or turned, so that its rows can be loaded as they are. */
AVX2 INLINE Block straightened(Block block, int height, uint8_t *spare) {
    const __m128i mirror = _mm_set_epi64x(0, 0x0001020304050607);
    for (int y = 0; y < height; y++) {
        const uint8_t *first = block.first + y * block.down;
        if (block.across == -1)
            _mm_storel_epi64((__m128i *)(spare + 8 * y),
                             _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)(first - 7)), mirror));
        else if (block.across == 1) memcpy(spare + 8 * y, first, 8);
        else
            for (int x = 0; x < 8; x++) spare[8 * y + x] = first[x * block.across];
    }
    block.first = spare;
    block.across = 1;
    block.down = 8;
    return block;
}

AVX2 INLINE Run indices_of(Block block, int y) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(block.first + y * block.down)));
}

AVX2 INLINE Run without_hole(Run colors, Run indices, Run hole) {
    return _mm256_andnot_si256(_mm256_cmpeq_epi32(indices, hole), colors);
}

AVX2 INLINE Run gathered(Block block, int y, Run hole) {
    Run indices = indices_of(block, y);
    return without_hole(_mm256_i32gather_epi32((const int *)block.palette, indices, 4), indices, hole);
}

/* Up to 16 colours fit in registers, which is several times faster than a gather. */
AVX2 INLINE int color_rows(Patch out, int height, const Block *blocks, int hole_index) {
    const Run hole = _mm256_set1_epi32(hole_index), zero = _mm256_setzero_si256();
    Run translucent = zero, low = zero, high = zero;
    const uint32_t *loaded = NULL;
    uint8_t spare[64];
    for (uint32_t *at = out.pixels; at < out.pixels + out.width; at += 8) {
        Block block = *blocks++;
        if (!block.first) {
            for (int y = 0; y < height; y++) store(at + y * out.stride, zero);
            continue;
        }
        if (block.across != 1) block = straightened(block, height, spare);
        if (block.palette != loaded) {
            loaded = block.palette;
            low = without_hole(load(loaded), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), hole);
            high = without_hole(load(loaded + 8), _mm256_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15), hole);
            translucent = _mm256_or_si256(translucent, _mm256_or_si256(translucencies(low), translucencies(high)));
        }
        uint64_t bits = 0, row;
        for (int y = 0; y < height; y++) memcpy(&row, block.first + y * block.down, 8), bits |= row;
        if (!(bits & 0xF8F8F8F8F8F8F8F8u))
            for (int y = 0; y < height; y++)
                store(at + y * out.stride, _mm256_permutevar8x32_epi32(low, indices_of(block, y)));
        else if (!(bits & 0xF0F0F0F0F0F0F0F0u))
            for (int y = 0; y < height; y++) {
                Run indices = indices_of(block, y);
                store(at + y * out.stride,
                      choose(_mm256_slli_epi32(indices, 28), _mm256_permutevar8x32_epi32(high, indices),
                             _mm256_permutevar8x32_epi32(low, indices)));
            }
        else
            for (int y = 0; y < height; y++) {
                Run colors = gathered(block, y, hole);
                translucent = _mm256_or_si256(translucent, translucencies(colors));
                store(at + y * out.stride, colors);
            }
    }
    return any_translucent(translucent);
}

AVX2 static int color(Patch out, const Block *blocks, int hole) {
    return out.height == 8 ? color_rows(out, 8, blocks, hole) : color_rows(out, out.height, blocks, hole);
}

/* Eight doubles. */
typedef struct {
    __m256d low, high;
} Reals;

/* `factor` times the centres of the eight columns from `x`. */
AVX2 INLINE Reals along(double factor, int x) {
    __m256d first = _mm256_add_pd(_mm256_set1_pd(x), _mm256_setr_pd(0.5, 1.5, 2.5, 3.5));
    Reals products = {_mm256_mul_pd(_mm256_set1_pd(factor), first),
                      _mm256_mul_pd(_mm256_set1_pd(factor), _mm256_add_pd(first, _mm256_set1_pd(4)))};
    return products;
}

AVX2 INLINE Reals plus(Reals reals, double term) {
    Reals sums = {_mm256_add_pd(reals.low, _mm256_set1_pd(term)), _mm256_add_pd(reals.high, _mm256_set1_pd(term))};
    return sums;
}

/* What does not fit, or is no number, comes out as NOWHERE. */
AVX2 INLINE Run floors(Reals reals) {
    return _mm256_setr_m128i(_mm256_cvttpd_epi32(_mm256_floor_pd(reals.low)),
                             _mm256_cvttpd_epi32(_mm256_floor_pd(reals.high)));
}

AVX2 INLINE Run at_most(Run values, Run limit) { return _mm256_cmpeq_epi32(_mm256_min_epu32(values, limit), values); }

/* Eight columns of a patch being sampled. Each pixel first gets its place in the art, or else that of the hole. */
typedef struct {
    Patch out;
    Reals us, vs;
    Run wanted, last_u, last_v, stride, hole;
} Columns;

AVX2 INLINE void store_places(const Columns *columns, int y, Run u, Run v) {
    Run inside = _mm256_and_si256(at_most(u, columns->last_u), at_most(v, columns->last_v));
    Run places = _mm256_add_epi32(_mm256_mullo_epi32(v, columns->stride), u);
    store(columns->out.pixels + y * columns->out.stride,
          choose(_mm256_and_si256(inside, columns->wanted), places, columns->hole));
}

/* Stepping down in fixed point strays from the doubles by less than DOUBT units. */
#define FRACTION_BITS 20
#define ONE (1 << FRACTION_BITS)
#define DOUBT 16

AVX2 INLINE Run to_fixed(Reals reals) {
    __m256d one = _mm256_set1_pd(ONE);
    Run fixed = _mm256_setr_m128i(_mm256_cvtpd_epi32(_mm256_mul_pd(reals.low, one)),
                                  _mm256_cvtpd_epi32(_mm256_mul_pd(reals.high, one)));
    return _mm256_add_epi32(fixed, _mm256_set1_epi32(DOUBT));
}

/* Returns 0 if some point is so near a pixel's edge that only the doubles can say which side it falls. */
AVX2 INLINE int step_down(const Columns *columns, int height, double row_u, double row_v, Run u_step, Run v_step) {
    Run u = to_fixed(plus(columns->us, row_u)), v = to_fixed(plus(columns->vs, row_v));
    Run fraction = _mm256_set1_epi32(ONE - 1), nearest = fraction;
    for (int y = 0; y < height; y++) {
        nearest =
            _mm256_min_epu32(nearest, _mm256_min_epu32(_mm256_and_si256(u, fraction), _mm256_and_si256(v, fraction)));
        store_places(columns, y, _mm256_srai_epi32(u, FRACTION_BITS), _mm256_srai_epi32(v, FRACTION_BITS));
        u = _mm256_add_epi32(u, u_step);
        v = _mm256_add_epi32(v, v_step);
    }
    return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(_mm256_set1_epi32(2 * DOUBT), nearest));
}

/* Whether one row of the inverse gives numbers that fixed point can hold, and doubles can to spare, on a patch. */
INLINE int suits_fixed_point(const double *row, double corner, Patch out) {
    return fabs(corner) + fabs(row[0]) * (out.width + 8) + fabs(row[1]) * 8 < INT32_MAX / ONE - 1;
}

AVX2 static void sample(Patch out, Patch art, const double *inverse, int left, int top) {
    Columns columns = {.out = out,
                       .last_u = _mm256_set1_epi32(art.width - 1),
                       .last_v = _mm256_set1_epi32(art.height - 1),
                       .stride = _mm256_set1_epi32((int)art.stride),
                       .hole = _mm256_set1_epi32((int)art.stride * art.height)};
    const double row_u = inverse[1] * (top + 0.5) + inverse[2], row_v = inverse[4] * (top + 0.5) + inverse[5];
    const int fixed = suits_fixed_point(inverse, inverse[0] * (left + 0.5) + row_u, out) &&
                      suits_fixed_point(inverse + 3, inverse[3] * (left + 0.5) + row_v, out);
    const Run u_step = _mm256_set1_epi32(fixed ? (int)(inverse[1] * ONE) : 0);
    const Run v_step = _mm256_set1_epi32(fixed ? (int)(inverse[4] * ONE) : 0);
    for (int x = 0; x < out.width; x += 8, columns.out.pixels += 8) {
        columns.us = along(inverse[0], left + x);
        columns.vs = along(inverse[3], left + x);
        columns.wanted =
            _mm256_cmpgt_epi32(_mm256_set1_epi32(out.width - x), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        if (fixed && (out.height == 8 ? step_down(&columns, 8, row_u, row_v, u_step, v_step)
                                      : step_down(&columns, out.height, row_u, row_v, u_step, v_step)))
            continue;
        for (int y = 0; y < out.height; y++) {
            Reals u = plus(columns.us, inverse[1] * (top + y + 0.5) + inverse[2]);
            Reals v = plus(columns.vs, inverse[4] * (top + y + 0.5) + inverse[5]);
            store_places(&columns, y, floors(plus(u, TIE_BIAS)), floors(plus(v, TIE_BIAS)));
        }
    }
    /* One at a time: on many processors a gather is slower. */
    const int *from = (const int *)art.pixels;
    for (uint32_t *at = out.pixels, *end = at + out.height * out.stride; at < end; at += 8)
        store(at, _mm256_setr_epi32(from[at[0]], from[at[1]], from[at[2]], from[at[3]], from[at[4]], from[at[5]],
                                    from[at[6]], from[at[7]]));
}

AVX2 INLINE __m256d projected(__m256d value, __m256d w, int divides) {
    value = _mm256_add_pd(divides ? _mm256_div_pd(value, w) : value, _mm256_set1_pd(TIE_BIAS));
    __m256d distant = _mm256_cmp_pd(_mm256_andnot_pd(_mm256_set1_pd(-0.0), value), _mm256_set1_pd(FAR), _CMP_NLT_UQ);
    __m256d behind = _mm256_cmp_pd(w, _mm256_setzero_pd(), _CMP_NGT_UQ);
    return _mm256_or_pd(value, _mm256_or_pd(distant, behind)); /* All ones is a NaN. */
}

AVX2 static void project(int32_t *us, int32_t *vs, int count, const double *inverse, int y) {
    double centre_y = y + 0.5, row_w = inverse[7] * centre_y + inverse[8];
    double row_u = inverse[1] * centre_y + inverse[2], row_v = inverse[4] * centre_y + inverse[5];
    int divides = inverse[6] != 0 || row_w != 1;
    for (int x = 0; x < count; x += 8) {
        Reals u = plus(along(inverse[0], x), row_u), v = plus(along(inverse[3], x), row_v);
        Reals w = plus(along(inverse[6], x), row_w);
        u.low = projected(u.low, w.low, divides);
        u.high = projected(u.high, w.high, divides);
        v.low = projected(v.low, w.low, divides);
        v.high = projected(v.high, w.high, divides);
        store(us + x, floors(u));
        store(vs + x, floors(v));
    }
}

AVX2 INLINE Run stamped(const uint32_t *under, const uint32_t *colors) {
    Run above = load(colors);
    return choose(above, above, load(under));
}

/* The last run may overlap the one before. It is read first, so that it does not wait for that one's store. */
AVX2 INLINE void stamp_rows(uint32_t *row, size_t row_stride, int width, int height, const uint32_t *colors,
                            size_t stride) {
    for (; height--; row += row_stride, colors += stride) {
        Run last = stamped(row + width - 8, colors + width - 8);
        for (int x = 0; x < width - 8; x += 8) store(row + x, stamped(row + x, colors + x));
        store(row + width - 8, last);
    }
}

AVX2 static void stamp(uint32_t *onto, size_t onto_stride, int width, int height, const uint32_t *colors,
                       size_t stride) {
    if (width == 16) stamp_rows(onto, onto_stride, 16, height, colors, stride);
    else if (width == 8) stamp_rows(onto, onto_stride, 8, height, colors, stride);
    else if (width == 32) stamp_rows(onto, onto_stride, 32, height, colors, stride);
    else if (width > 8) stamp_rows(onto, onto_stride, width, height, colors, stride);
    else portable_loops.stamp(onto, onto_stride, width, height, colors, stride);
}

/* A palette's first 16 colours as a table of bytes for each channel. Returns 0 if one is translucent. */
AVX2 INLINE int split_channels(const uint32_t *palette, Run hole, Run *channels) {
    const Run by_channel =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    Run low = without_hole(load(palette), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), hole);
    Run high = without_hole(load(palette + 8), _mm256_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15), hole);
    if (any_translucent(_mm256_or_si256(translucencies(low), translucencies(high)))) return 0;
    low = _mm256_shuffle_epi8(low, by_channel);
    high = _mm256_shuffle_epi8(high, by_channel);
    Run pairs[2] = {_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high)};
    for (int i = 0; i < 2; i++) {
        channels[2 * i] = _mm256_permutevar8x32_epi32(pairs[i], _mm256_setr_epi32(0, 4, 1, 5, 0, 4, 1, 5));
        channels[2 * i + 1] = _mm256_permutevar8x32_epi32(pairs[i], _mm256_setr_epi32(2, 6, 3, 7, 2, 6, 3, 7));
    }
    return 1;
}

/* Four rows of indices below 16 as colours. Returns whether all are opaque. */
AVX2 INLINE int color_four_rows(Run indices, const Run *channels, Run *rows) {
    indices = _mm256_permutevar8x32_epi32(indices, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    Run red = _mm256_shuffle_epi8(channels[0], indices), green = _mm256_shuffle_epi8(channels[1], indices);
    Run blue = _mm256_shuffle_epi8(channels[2], indices), alpha = _mm256_shuffle_epi8(channels[3], indices);
    Run first = _mm256_unpacklo_epi8(red, green), second = _mm256_unpacklo_epi8(blue, alpha);
    rows[0] = _mm256_unpacklo_epi16(first, second);
    rows[1] = _mm256_unpackhi_epi16(first, second);
    first = _mm256_unpackhi_epi8(red, green);
    second = _mm256_unpackhi_epi8(blue, alpha);
    rows[2] = _mm256_unpacklo_epi16(first, second);
    rows[3] = _mm256_unpackhi_epi16(first, second);
    return _mm256_movemask_epi8(alpha) == -1;
}

AVX2 static int stamp_cells(Patch onto, const int *shifts, const Block *blocks, int count, int hole_index) {
    const Run hole = _mm256_set1_epi32(hole_index), last_column = _mm256_set1_epi32(onto.width - 1);
    const uint32_t *loaded = NULL;
    Run channels[4] = {hole, hole, hole, hole};
    uint32_t *lines[8];
    int least = shifts[0], most = least;
    for (int y = 0; y < 8; y++) {
        lines[y] = onto.pixels + y * onto.stride - shifts[y];
        least = MIN(least, shifts[y]);
        most = MAX(most, shifts[y]);
    }
    uint8_t spare[64];
    for (int x = 0; x < count * 8; x += 8) {
        Block block = *blocks++;
        if (!block.first) continue;
        if (block.across != 1 || block.down != 8) block = straightened(block, 8, spare);
        if (block.palette != loaded && !split_channels(loaded = block.palette, hole, channels)) return 0;
        Run halves[2] = {_mm256_loadu_si256((const Run *)block.first),
                         _mm256_loadu_si256((const Run *)block.first + 1)};
        Run rows[8], bits = _mm256_or_si256(halves[0], halves[1]);
        if (hole_index == 0 && _mm256_testz_si256(bits, bits)) continue;
        int opaque = 0, inside = x >= most && x + 8 - least <= onto.width;
        if (_mm256_testz_si256(bits, _mm256_set1_epi8((char)0xF0)))
            opaque = color_four_rows(halves[0], channels, rows) & color_four_rows(halves[1], channels, rows + 4);
        else {
            Run found = _mm256_setzero_si256();
            EACH_OF_8(y) found = _mm256_or_si256(found, translucencies(rows[y] = gathered(block, y, hole)));
            if (any_translucent(found)) return 0;
        }
        if (inside && opaque) {
            EACH_OF_8(y) store(lines[y] + x, rows[y]);
        } else if (inside) {
            EACH_OF_8(y) store(lines[y] + x, choose(rows[y], rows[y], load(lines[y] + x)));
        } else {
            EACH_OF_8(y) {
                int left = MIN(MAX(x - shifts[y], -8), onto.width);
                Run columns = _mm256_add_epi32(_mm256_set1_epi32(left), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
                uint32_t *at = onto.pixels + y * onto.stride + left;
                store(at, choose(_mm256_and_si256(rows[y], at_most(columns, last_column)), rows[y], load(at)));
            }
        }
    }
    return 1;
}

AVX2 static void to_screen(const uint32_t *pixels, uint8_t *screen, size_t count, int brightness) {
    const Run squeeze = _mm256_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1, 0, 1, 2, 4, 5, 6, 8, 9,
                                         10, 12, 13, 14, -1, -1, -1, -1);
    size_t i = 0;
    for (; i + 10 <= count; i += 8) { /* Each store runs 4 bytes past its 12, so the last few are left over. */
        Run halves = _mm256_shuffle_epi8(load(pixels + i), squeeze);
        _mm_storeu_si128((__m128i *)(screen + i * 3), _mm256_castsi256_si128(halves));
        _mm_storeu_si128((__m128i *)(screen + i * 3 + 12), _mm256_extracti128_si256(halves, 1));
    }
    finish_screen(pixels, screen, i, count, brightness);
}

const Loops avx2_loops = {color, sample, project, stamp, stamp_cells, blend, fill, to_screen};
#endif
