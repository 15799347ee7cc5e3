/* One pixel, or a run of eight, landing on the image. */
#ifndef VCONSOLE_PIXELS_H
#define VCONSOLE_PIXELS_H

#include <string.h>

#include "kernels.h"

INLINE int scale_alpha(int a, int b) { return (a * b + 127) / 255; }

INLINE uint32_t blend_over(uint32_t under, uint32_t color, int alpha) {
    uint32_t result = 0;
    if (under >> 24 == 255) {
        for (int shift = 0; shift < 24; shift += 8)
            result |= ((color >> shift & 255) * alpha + (under >> shift & 255) * (255 - alpha) + 127) / 255 << shift;
        return result | 0xFF000000u;
    }
    uint32_t kept = (under >> 24) * (255 - alpha), total = alpha * 255 + kept;
    for (int shift = 0; shift < 24; shift += 8)
        result |= ((color >> shift & 255) * alpha * 255 + (under >> shift & 255) * kept + total / 2) / total << shift;
    return result | (total + 127) / 255 << 24;
}

/* `color` with its own alpha times `alpha` onto `under`. */
INLINE uint32_t blend_pixel(uint32_t under, uint32_t color, int alpha, int mode) {
    alpha = scale_alpha(color >> 24, alpha);
    if (alpha == 0) return under;
    if (mode <= NORMAL || mode > HALF_SUBTRACT) return alpha == 255 ? color : blend_over(under, color, alpha);
    uint32_t result = under & 0xFF000000u;
    for (int shift = 0; shift < 24; shift += 8) {
        int d = under >> shift & 255, s = color >> shift & 255, mixed; /* in 1/510 of a level */
        switch (mode) {
        case ADD: mixed = (d + s) * 510; break;
        case SUBTRACT: mixed = (d - s) * 510; break;
        case MULTIPLY: mixed = 2 * d * s; break;
        case SCREEN: mixed = (d + s) * 510 - 2 * d * s; break;
        case HALF: mixed = (d + s) * 255; break;
        default: mixed = (d - s) * 255;
        }
        int sum = d * (255 - alpha) * 510 + alpha * mixed + 65025;
        result |= (uint32_t)(sum < 0 ? 0 : MIN(sum / 130050, 255)) << shift;
    }
    return result;
}

/* Eight colour indices travel as one word, the leftmost in the low byte. */
INLINE uint64_t load_run(const uint8_t *first, size_t step) {
    uint64_t run = 0;
    if (step == 1) memcpy(&run, first, 8);
    else
        for (int i = 0; i < 8; i++) run |= (uint64_t)first[i * step] << 8 * i;
    return run;
}

INLINE uint64_t mirror_run(uint64_t run) {
    run = run >> 32 | run << 32;
    run = (run & 0xFFFF0000FFFF0000u) >> 16 | (run & 0x0000FFFF0000FFFFu) << 16;
    return (run & 0xFF00FF00FF00FF00u) >> 8 | (run & 0x00FF00FF00FF00FFu) << 8;
}

/* Pixels from..to-1 of a run that starts at row[x], at full alpha in the normal mode. */
INLINE void put_part(uint32_t *row, int x, uint64_t run, const uint32_t *palette, int hole, int from, int to) {
    for (int i = from; i < to; i++) {
        int index = run >> 8 * i & 255;
        uint32_t color = palette[index];
        if (index == hole) continue;
        row[x + i] = color >> 24 == 255 ? color : blend_pixel(row[x + i], color, 255, NORMAL);
    }
}

INLINE void put_run_portable(uint32_t *row, int x, uint64_t run, const uint32_t *palette, int hole) {
    put_part(row, x, run, palette, hole, 0, 8);
}

#ifdef HAVE_AVX2
AVX2 INLINE void put_run_avx2(uint32_t *row, int x, uint64_t run, const uint32_t *palette, int hole) {
    __m256i indices = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)run)), colors;
    /* Small palettes fit in registers, which is several times faster than a gather. */
    if (run & 0xF0F0F0F0F0F0F0F0u) {
        colors = _mm256_i32gather_epi32((const int *)palette, indices, 4);
    } else {
        __m256 low = _mm256_permutevar8x32_ps(_mm256_loadu_ps((const float *)palette), indices);
        __m256 high = _mm256_permutevar8x32_ps(_mm256_loadu_ps((const float *)palette + 8), indices);
        colors = _mm256_castps_si256(_mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32(indices, 28))));
    }
    colors = _mm256_andnot_si256(_mm256_cmpeq_epi32(indices, _mm256_set1_epi32(hole)), colors);
    __m256i opaque = _mm256_srai_epi32(colors, 31);
    if (!_mm256_testz_si256(_mm256_xor_si256(colors, opaque), _mm256_set1_epi32((int)0xFF000000u))) {
        put_part(row, x, run, palette, hole, 0, 8);
        return;
    }
    __m256i *at = (__m256i *)(row + x);
    _mm256_storeu_si256(at, _mm256_blendv_epi8(_mm256_loadu_si256(at), colors, opaque));
}
#endif

INLINE const uint32_t *palette_on_line(const Paint *paint, int y, size_t palette) {
    return paint->colors + (size_t)paint->rows[y * paint->rows_stride + palette] * 256;
}

#endif
