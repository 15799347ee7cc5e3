/* The finished scene to RGB bytes. The definition is numpy_pixels.py. */
#include <string.h>

#include "kernels.h"

#ifdef HAVE_AVX2
/* Returns the pixels done. Each store runs 8 bytes past its 24, so the last few are left over. */
AVX2 static size_t pack_avx2(const uint32_t *pixels, uint8_t *screen, size_t count) {
    const __m256i squeeze = _mm256_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1, 0, 1, 2, 4, 5, 6,
                                             8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    const __m256i join = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7);
    size_t i = 0;
    for (; i + 11 <= count; i += 8) {
        __m256i eight = _mm256_shuffle_epi8(_mm256_loadu_si256((const __m256i *)(pixels + i)), squeeze);
        _mm256_storeu_si256((__m256i *)(screen + i * 3), _mm256_permutevar8x32_epi32(eight, join));
    }
    return i;
}
#endif

void to_screen(const uint32_t *pixels, uint8_t *screen, size_t count, int brightness) {
    size_t i = 0;
#ifdef HAVE_AVX2
    if (use_avx2) i = pack_avx2(pixels, screen, count);
#endif
    for (; i + 1 < count; i++) memcpy(screen + i * 3, pixels + i, 4);
    for (; i < count; i++) memcpy(screen + i * 3, pixels + i, 3);
    if (brightness < 128)
        for (i = 0; i < count * 3; i++) screen[i] = (uint8_t)((screen[i] * brightness + 64) >> 7);
    else if (brightness > 128)
        for (i = 0; i < count * 3; i++) screen[i] += (uint8_t)(((255 - screen[i]) * (brightness - 128) + 63) / 127);
}
