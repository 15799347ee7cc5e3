/* The loops over pixels with AVX2, a run of eight at a time. */
#include <string.h>

#include "loops.h"

#ifdef HAVE_AVX2
#define TARGET AVX2
#include "loops_shared.h"

typedef __m256i Run;

AVX2 INLINE Run load(const uint32_t *pixels) { return _mm256_loadu_si256((const Run *)pixels); }
AVX2 INLINE void store(void *pixels, Run run) { _mm256_storeu_si256((Run *)pixels, run); }

/* `set` in the lanes where the top bit of `choice` is set, and `clear` in the others. */
AVX2 INLINE Run choose(Run choice, Run set, Run clear) {
    return _mm256_castps_si256(
        _mm256_blendv_ps(_mm256_castsi256_ps(clear), _mm256_castsi256_ps(set), _mm256_castsi256_ps(choice)));
}

AVX2 INLINE Run translucencies(Run colors) { return _mm256_xor_si256(colors, _mm256_srai_epi32(colors, 31)); }

/* Rewrites a block that is mirrored or turned, so that its rows can be loaded as they are. */
AVX2 INLINE Block straightened(Block block, int height, uint8_t *spare) {
    const __m128i mirror = _mm_set_epi64x(0, 0x0001020304050607);
    for (int y = 0; y < height; y++) {
        const uint8_t *first = block.first + y * block.down;
        if (block.across == -1)
            _mm_storel_epi64((__m128i *)(spare + 8 * y),
                             _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)(first - 7)), mirror));
        else
            for (int x = 0; x < 8; x++) spare[8 * y + x] = first[x * block.across];
    }
    block.first = spare, block.across = 1, block.down = 8;
    return block;
}

AVX2 INLINE Run indices_of(Block block, int y) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(block.first + y * block.down)));
}

AVX2 INLINE Run without_hole(Run colors, Run indices, Run hole) {
    return _mm256_andnot_si256(_mm256_cmpeq_epi32(indices, hole), colors);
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
                store(at + y * out.stride, choose(_mm256_slli_epi32(indices, 28), _mm256_permutevar8x32_epi32(high, indices),
                                                  _mm256_permutevar8x32_epi32(low, indices)));
            }
        else
            for (int y = 0; y < height; y++) {
                Run indices = indices_of(block, y);
                Run colors = without_hole(_mm256_i32gather_epi32((const int *)loaded, indices, 4), indices, hole);
                translucent = _mm256_or_si256(translucent, translucencies(colors));
                store(at + y * out.stride, colors);
            }
    }
    return !_mm256_testz_si256(translucent, _mm256_set1_epi32((int)OPAQUE));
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

AVX2 static void sample(Patch out, Patch art, const double *inverse, int left, int top) {
    const Run last_u = _mm256_set1_epi32(art.width - 1), last_v = _mm256_set1_epi32(art.height - 1);
    const Run stride = _mm256_set1_epi32((int)art.stride), zero = _mm256_setzero_si256();
    double row_u[8], row_v[8];
    for (int y = 0; y < out.height; y++) {
        row_u[y] = inverse[1] * (top + y + 0.5) + inverse[2];
        row_v[y] = inverse[4] * (top + y + 0.5) + inverse[5];
    }
    for (int x = 0; x < out.width; x += 8) {
        const Reals us = along(inverse[0], left + x), vs = along(inverse[3], left + x);
        const Run wanted =
            _mm256_cmpgt_epi32(_mm256_set1_epi32(out.width - x), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        for (int y = 0; y < out.height; y++) {
            Run u = floors(plus(plus(us, row_u[y]), TIE_BIAS)), v = floors(plus(plus(vs, row_v[y]), TIE_BIAS));
            Run inside = _mm256_and_si256(wanted, _mm256_and_si256(at_most(u, last_u), at_most(v, last_v)));
            Run places = _mm256_add_epi32(_mm256_mullo_epi32(v, stride), u);
            store(out.pixels + y * out.stride + x,
                  _mm256_mask_i32gather_epi32(zero, (const int *)art.pixels, places, inside, 4));
        }
    }
}

AVX2 INLINE __m256d projected(__m256d value, __m256d w) {
    value = _mm256_add_pd(_mm256_div_pd(value, w), _mm256_set1_pd(TIE_BIAS));
    __m256d far = _mm256_cmp_pd(_mm256_andnot_pd(_mm256_set1_pd(-0.0), value), _mm256_set1_pd(FAR), _CMP_NLT_UQ);
    __m256d behind = _mm256_cmp_pd(w, _mm256_setzero_pd(), _CMP_NGT_UQ);
    return _mm256_or_pd(value, _mm256_or_pd(far, behind)); /* All ones is a NaN. */
}

AVX2 static void project(int32_t *us, int32_t *vs, int count, const double *inverse, int y) {
    double centre_y = y + 0.5, row_w = inverse[7] * centre_y + inverse[8];
    double row_u = inverse[1] * centre_y + inverse[2], row_v = inverse[4] * centre_y + inverse[5];
    for (int x = 0; x < count; x += 8) {
        Reals u = plus(along(inverse[0], x), row_u), v = plus(along(inverse[3], x), row_v);
        Reals w = plus(along(inverse[6], x), row_w);
        u.low = projected(u.low, w.low), u.high = projected(u.high, w.high);
        v.low = projected(v.low, w.low), v.high = projected(v.high, w.high);
        store(us + x, floors(u));
        store(vs + x, floors(v));
    }
}

AVX2 INLINE Run stamped(const uint32_t *under, const uint32_t *colors) {
    Run above = load(colors);
    return choose(above, above, load(under));
}

/* The last run may overlap the one before. It is read first, so that it does not wait for that one's store. */
AVX2 INLINE void stamp_rows(Patch onto, int width, const uint32_t *colors, size_t stride) {
    for (uint32_t *row = onto.pixels; onto.height--; row += onto.stride, colors += stride) {
        Run last = stamped(row + width - 8, colors + width - 8);
        for (int x = 0; x < width - 8; x += 8) store(row + x, stamped(row + x, colors + x));
        store(row + width - 8, last);
    }
}

AVX2 static void stamp(Patch onto, const uint32_t *colors, size_t stride) {
    switch (onto.width) {
    case 8: stamp_rows(onto, 8, colors, stride); break;
    case 16: stamp_rows(onto, 16, colors, stride); break;
    case 32: stamp_rows(onto, 32, colors, stride); break;
    default:
        if (onto.width < 8) portable_loops.stamp(onto, colors, stride);
        else stamp_rows(onto, onto.width, colors, stride);
    }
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

const Loops avx2_loops = {color, sample, project, stamp, blend, fill, to_screen};
#endif
