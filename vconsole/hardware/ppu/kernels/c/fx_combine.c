/* Laying one image on another. The definition is `combine` in numpy/fx.py. */
#include "fx.h"

/* (value + 127) / 255, for values up to 256 * 255 * 255. Vectors have no quick way to divide. */
INLINE int32_t over_255(int32_t value) {
    value += 128;
    return (value + ((value + (value >> 8)) >> 8)) >> 8;
}

INLINE int32_t doubled_blend(int mode, int32_t d, int32_t s) {
    switch (mode) {
    case ADD: return 2 * (d + s);
    case SUBTRACT: return 2 * (d - s);
    case MULTIPLY: return 2 * over_255(d * s);
    case SCREEN: return 2 * (d + s - over_255(d * s));
    case HALF: return d + s;
    case HALF_SUBTRACT: return d - s;
    default: return 2 * s;
    }
}

INLINE int32_t gained(uint32_t pixel, int shift, int gain) {
    uint32_t channel = pixel >> shift & 255;
    return (int32_t)(gain == UNIT_GAIN ? channel : (channel * gain + 2048) >> 12);
}

INLINE uint32_t blend_channel(uint32_t below, uint32_t above, int shift, int32_t coverage, int mode, int gain) {
    int32_t d = below >> shift & 255;
    int32_t sum = d * 2 * (WHOLE - coverage) + coverage * doubled_blend(mode, d, gained(above, shift, gain)) + 1024;
    return (uint32_t)MIN(MAX(sum, 0) >> 11, 255) << shift;
}

/* The target keeps its alpha. `mode` is a constant in each copy, so the compiler can use vectors. */
INLINE void blend_pixels(uint32_t *target, const uint32_t *source, const int32_t *shares, int width, int mode,
                         int gain) {
    for (int x = 0; x < width; x++) {
        uint32_t d = target[x], s = source[x];
        int32_t coverage = d >> 24 ? over_255(shares[x] * (int32_t)(s >> 24)) : 0;
        target[x] = (d & OPAQUE_ALPHA) | blend_channel(d, s, 0, coverage, mode, gain) |
                    blend_channel(d, s, 8, coverage, mode, gain) | blend_channel(d, s, 16, coverage, mode, gain);
    }
}

/* The usual gain has a copy of its own, without the multiplications. */
INLINE void blend_row(uint32_t *target, const uint32_t *source, const int32_t *shares, int width, int mode, int gain) {
    if (gain == UNIT_GAIN) blend_pixels(target, source, shares, width, mode, UNIT_GAIN);
    else blend_pixels(target, source, shares, width, mode, gain);
}

static void mix_row(uint32_t *target, const uint32_t *source, const int32_t *shares, int width, int mode, int gain) {
    for (int x = 0; x < width; x++) {
        uint32_t d = target[x], s = source[x];
        int32_t taken = mode == NORMAL ? over_255(shares[x] * (int32_t)(s >> 24)) : shares[x];
        if (!taken) continue;
        if ((d & s) >= OPAQUE_ALPHA) { /* The same result, without dividing. */
            target[x] = OPAQUE_ALPHA | blend_channel(d, s, 0, taken, NORMAL, gain) |
                        blend_channel(d, s, 8, taken, NORMAL, gain) | blend_channel(d, s, 16, taken, NORMAL, gain);
            continue;
        }
        uint32_t fresh = taken * (mode == NORMAL ? 255 : s >> 24), old = (WHOLE - taken) * (d >> 24);
        uint32_t total = fresh + old, result = (total + 512) >> 10 << 24;
        for (int shift = 0; shift < 24 && total; shift += 8) {
            uint64_t sum = (uint64_t)gained(s, shift, gain) * fresh + (d >> shift & 255) * old + (total >> 1);
            result |= (sum >= 255u * total ? 255 : (uint32_t)sum / total) << shift;
        }
        target[x] = result;
    }
}

INLINE void fx_combine_loop(const Grid *target, const Grid *source, const Grid *weights, int opacity, int mode,
                            int gain, int32_t *shares) {
    int width = target->width;
    for (int x = 0; x < width; x++) shares[x] = opacity;
    for (int y = 0; y < target->height; y++) {
        uint32_t *below = ROW(uint32_t, target, 0, y), any = 0;
        const uint32_t *above = ROW(uint32_t, source, 0, y);
        for (int x = 0; x < width; x++) any |= above[x];
        if (!(any >> 24) && mode != CROSS_FADE) continue;
        if (weights) {
            const uint16_t *row = ROW(uint16_t, weights, 0, y);
            for (int x = 0; x < width; x++) shares[x] = (MIN(row[x], WHOLE) * opacity + 512) >> 10;
        }
        switch (mode) {
        case ADD: blend_row(below, above, shares, width, ADD, gain); break;
        case SUBTRACT: blend_row(below, above, shares, width, SUBTRACT, gain); break;
        case MULTIPLY: blend_row(below, above, shares, width, MULTIPLY, gain); break;
        case SCREEN: blend_row(below, above, shares, width, SCREEN, gain); break;
        case HALF: blend_row(below, above, shares, width, HALF, gain); break;
        case HALF_SUBTRACT: blend_row(below, above, shares, width, HALF_SUBTRACT, gain); break;
        default:
            if (row_is_opaque(below, width) && (mode == NORMAL || row_is_opaque(above, width)))
                blend_row(below, above, shares, width, NORMAL, gain);
            else mix_row(below, above, shares, width, mode, gain);
        }
    }
}

DISPATCH(fx_combine,
         (const Grid *target, const Grid *source, const Grid *weights, int opacity, int mode, int gain,
          int32_t *shares),
         (target, source, weights, opacity, mode, gain, shares))
