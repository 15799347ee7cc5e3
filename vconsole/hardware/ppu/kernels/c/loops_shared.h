/* The loops that a compiler turns into vector code unaided. Included once for each instruction set, with TARGET
 * defined. The definition is numpy/pixels.py. */

#define EVEN 0x00FF00FFu
#define OPAQUE 0xFF000000u

/* (n + 127) / 255 for a product of two bytes, or for two such products held in the halves of a word. */
INLINE uint32_t over_255(uint32_t products) {
    products += 0x00800080u;
    return (products + (products >> 8 & EVEN)) >> 8 & EVEN;
}

INLINE uint32_t over_opaque(uint32_t under, uint32_t color, uint32_t alpha) {
    uint32_t red_blue = over_255((color & EVEN) * alpha + (under & EVEN) * (255 - alpha));
    uint32_t green = over_255((color >> 8 & 255) * alpha + (under >> 8 & 255) * (255 - alpha));
    return red_blue | green << 8 | OPAQUE;
}

/* The sums stay below 2 ** 24, and no quotient comes within rounding of the next whole number: floats are exact. */
INLINE uint32_t weighted(uint32_t under, uint32_t color, int shift, int32_t kept, int32_t fresh) {
    int32_t total = fresh + kept;
    int32_t sum = (int32_t)(color >> shift & 255) * fresh + (int32_t)(under >> shift & 255) * kept + (total >> 1);
    return (uint32_t)(int32_t)((float)sum / (float)MAX(total, 1)) << shift;
}

INLINE uint32_t over_any(uint32_t under, uint32_t color, uint32_t alpha) {
    int32_t kept = (int32_t)((under >> 24) * (255 - alpha)), fresh = (int32_t)alpha * 255;
    uint32_t mixed = weighted(under, color, 0, kept, fresh) | weighted(under, color, 8, kept, fresh) |
                     weighted(under, color, 16, kept, fresh) | over_255((uint32_t)(kept + fresh)) << 24;
    uint32_t untouched = 0u - (alpha == 0);
    return (under & untouched) | (mixed & ~untouched);
}

/* Sums of bytes in the halves of a word, each held at 255. */
INLINE uint32_t saturated(uint32_t sums) { return (sums | (0x01000100u - (sums >> 8 & 0x00010001u))) & EVEN; }

INLINE uint32_t added(uint32_t under, uint32_t color, uint32_t alpha) {
    uint32_t red_blue = saturated((under & EVEN) + over_255((color & EVEN) * alpha));
    return red_blue | saturated((under >> 8 & EVEN) + over_255((color >> 8 & 255) * alpha)) << 8;
}

INLINE uint32_t mixed_channel(uint32_t under, uint32_t color, int shift, int32_t alpha, int mode) {
    int32_t d = under >> shift & 255, s = color >> shift & 255;
    int32_t mixed = mode == MULTIPLY ? 2 * d * s /* in 1/510 of a level */
                    : mode == SCREEN ? (d + s) * 510 - 2 * d * s
                    : mode == HALF   ? (d + s) * 255
                                     : (d - s) * 255;
    int32_t sum = d * (255 - alpha) * 510 + alpha * mixed + 65025;
    return (uint32_t)MAX(sum, 0) / 130050 << shift;
}

enum { NORMAL_ON_OPAQUE = -1 };

/* `mode` is a constant in each copy, so that the loop has no branch. */
INLINE void blend_rows(Patch onto, const uint32_t *colors, size_t stride, uint32_t opacity, int mode) {
    for (int y = 0; y < onto.height; y++) {
        uint32_t *RESTRICT row = onto.pixels + y * onto.stride;
        const uint32_t *RESTRICT above = colors + y * stride;
        for (int x = 0; x < onto.width; x++) {
            uint32_t under = row[x], color = above[x], alpha = over_255((color >> 24) * opacity);
            if (mode == NORMAL_ON_OPAQUE) row[x] = over_opaque(under, color, alpha);
            else if (mode == NORMAL) row[x] = over_any(under, color, alpha);
            else if (mode == ADD) row[x] = added(under, color, alpha);
            else if (mode == SUBTRACT) row[x] = ~added(~under, color, alpha);
            else
                row[x] = (under & OPAQUE) | mixed_channel(under, color, 0, alpha, mode) |
                         mixed_channel(under, color, 8, alpha, mode) | mixed_channel(under, color, 16, alpha, mode);
        }
    }
}

INLINE int is_opaque(Patch patch) {
    uint32_t all = OPAQUE;
    for (int y = 0; y < patch.height; y++)
        for (int x = 0; x < patch.width; x++) all &= patch.pixels[y * patch.stride + x];
    return all == OPAQUE;
}

TARGET static void blend(Patch onto, const uint32_t *colors, size_t stride, int alpha, int mode) {
    switch (mode) {
    case ADD: blend_rows(onto, colors, stride, alpha, ADD); break;
    case SUBTRACT: blend_rows(onto, colors, stride, alpha, SUBTRACT); break;
    case MULTIPLY: blend_rows(onto, colors, stride, alpha, MULTIPLY); break;
    case SCREEN: blend_rows(onto, colors, stride, alpha, SCREEN); break;
    case HALF: blend_rows(onto, colors, stride, alpha, HALF); break;
    case HALF_SUBTRACT: blend_rows(onto, colors, stride, alpha, HALF_SUBTRACT); break;
    default:
        if (is_opaque(onto)) blend_rows(onto, colors, stride, alpha, NORMAL_ON_OPAQUE);
        else blend_rows(onto, colors, stride, alpha, NORMAL);
    }
}

TARGET static void fill(uint32_t *pixels, size_t count, uint32_t color) {
    for (size_t i = 0; i < count; i++) pixels[i] = color;
}

/* Packs the pixels from `done` on, and then fades them all. */
INLINE void finish_screen(const uint32_t *pixels, uint8_t *screen, size_t done, size_t count, int brightness) {
    for (; done + 1 < count; done++) memcpy(screen + done * 3, pixels + done, 4);
    if (done < count) memcpy(screen + done * 3, pixels + done, 3);
    uint16_t level = (uint8_t)brightness;
    if (level < 128)
        for (size_t i = 0; i < count * 3; i++) screen[i] = (uint8_t)((uint16_t)(screen[i] * level + 64) >> 7);
    else if (level > 128)
        for (size_t i = 0; i < count * 3; i++)
            screen[i] += (uint8_t)((uint16_t)((255 - screen[i]) * (level - 128) + 63) / 127);
}
