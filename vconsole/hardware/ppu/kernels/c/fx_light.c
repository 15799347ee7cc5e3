/* Emitting, blurring and adding light. The definitions are in numpy/fx.py. */
#include <string.h>

#include "fx.h"

INLINE void fx_emit_loop(const Grid *light, const Grid *image, const uint16_t *strengths) {
    int width = image->width, colors = light->planes == 1 ? 0 : 3;
    for (int y = 0; y < image->height; y++) {
        const uint32_t *pixels = ROW(uint32_t, image, 0, y);
        /* The last plane holds the amount until the others have used it. */
        uint32_t *amounts = ROW(uint32_t, light, light->planes - 1, y);
        for (int x = 0; x < width; x++) {
            uint32_t p = pixels[x];
            uint32_t strength =
                strengths[((p & 255) * 19595 + (p >> 8 & 255) * 38470 + (p >> 16 & 255) * 7471 + 512) >> 10];
            amounts[x] = (MIN(strength, WHITE_LIGHT) * (p >> 24) + 127) / 255;
        }
        for (int plane = 0; plane < colors; plane++) {
            uint32_t *out = ROW(uint32_t, light, plane, y);
            for (int x = 0; x < width; x++) out[x] = ((pixels[x] >> 8 * plane & 255) * amounts[x] + 127) / 255;
        }
    }
}

DISPATCH(fx_emit, (const Grid *light, const Grid *image, const uint16_t *strengths), (light, image, strengths))

INLINE uint32_t scaled(uint32_t total, uint32_t scale) {
    return (uint32_t)(((uint64_t)total * scale + (1u << 31)) >> 32);
}

INLINE void add_pair(uint32_t *totals, const uint32_t *first, const uint32_t *second, uint32_t times, int width) {
    for (int x = 0; x < width; x++) totals[x] += times * (first[x] + second[x]);
}

/* Sums twice along the row, then applies the taps. */
INLINE void blur_row(uint32_t *out, const int32_t *row, int width, const Kernel *kernel, uint32_t *sums) {
    int reach = kernel->reach;
    uint32_t once = 0, twice = 0, *middle = sums + reach;
    uint32_t any = 0;
    memset(out, 0, width * sizeof *out);
    for (int x = 0; x < width; x++) any |= middle[x + 1] = within(row[x], MAX_LIGHT);
    if (!any) return;
    memset(sums, 0, (reach + 1) * sizeof *sums);
    for (int x = 1; x <= width; x++) middle[x] = twice += once += middle[x];
    for (int x = width + 1; x <= width + reach; x++) middle[x] = twice += once;
    for (size_t tap = 0; tap < kernel->count; tap++) {
        int offset = kernel->taps[2 * tap];
        add_pair(out, middle - offset, middle + offset, (uint32_t)kernel->taps[2 * tap + 1], width);
    }
    for (int x = 0; x < width; x++) out[x] = scaled(out[x], kernel->scale);
}

size_t fx_blur_scratch(const Grid *light, const Kernel *kernel) {
    return (size_t)light->width * (light->height + 4) + 2 * kernel->reach + 1;
}

INLINE void fx_blur_loop(const Grid *light, const Kernel *kernel, uint32_t *scratch) {
    int width = light->width, height = light->height;
    uint32_t *dark = scratch, *once = dark + width, *twice = once + width, *rows = twice + width;
    uint32_t *sums = rows + (size_t)width * height;
    for (int plane = 0; plane < light->planes; plane++) {
        memset(scratch, 0, 3 * width * sizeof *scratch);
        for (int y = 0; y < height; y++)
            blur_row(rows + (size_t)y * width, ROW(int32_t, light, plane, y), width, kernel, sums);
        /* Down the columns the taps come first, which gives the same sums and needs no padding. */
        for (int y = -kernel->reach; y < height; y++) {
            if (y >= 0) {
                uint32_t *out = ROW(uint32_t, light, plane, y);
                for (int x = 0; x < width; x++) out[x] = scaled(twice[x], kernel->scale);
            }
            for (size_t tap = 0; tap < kernel->count; tap++) {
                int above = y - kernel->taps[2 * tap], below = y + kernel->taps[2 * tap];
                const uint32_t *first = above >= 0 ? rows + (size_t)above * width : dark;
                const uint32_t *second = below >= 0 && below < height ? rows + (size_t)below * width : dark;
                if (first != dark || second != dark)
                    add_pair(once, first, second, (uint32_t)kernel->taps[2 * tap + 1], width);
            }
            for (int x = 0; x < width; x++) twice[x] += once[x];
        }
    }
}

DISPATCH(fx_blur, (const Grid *light, const Kernel *kernel, uint32_t *scratch), (light, kernel, scratch))

INLINE uint32_t amount(int32_t light, int gain) {
    return (uint32_t)MIN(((uint64_t)within(light, MAX_LIGHT) * gain + 2048) >> 12, MAX_LIGHT);
}

INLINE uint32_t brightened(uint32_t pixel, int shift, int32_t light, int gain) {
    int32_t added = (within(light, MAX_LIGHT) * gain + 2048) >> 12;
    return (uint32_t)MIN((int32_t)(pixel >> shift & 255) + ((added + 2) >> 2), 255) << shift;
}

static void light_sheer_row(uint32_t *pixels, const int32_t *const *light, const int *gains, int rule, int width) {
    for (int x = 0; x < width; x++) {
        if (!(light[0][x] | light[1][x] | light[2][x] | light[3][x])) continue;
        uint32_t pixel = pixels[x], alpha = pixel >> 24, added = rule == KEEP_ALPHA ? 0 : amount(light[3][x], gains[3]);
        uint32_t grown =
            MIN(4 * alpha + (rule == ADD_ALPHA ? added : (added * (255 - alpha) + 127) / 255), WHITE_LIGHT);
        if (!grown) continue;
        uint32_t result = (grown + 2) >> 2 << 24;
        for (int channel = 0; channel < 3; channel++) {
            uint32_t sum = (pixel >> 8 * channel & 255) * alpha * 4 + amount(light[channel][x], gains[channel]) * 255;
            result |= MIN((sum + (grown >> 1)) / grown, 255) << 8 * channel;
        }
        pixels[x] = result;
    }
}

INLINE void fx_add_light_loop(const Grid *image, const Grid *light, const int *gains, int alpha_rule) {
    int width = image->width, red = gains[0], green = gains[1], blue = gains[2];
    for (int y = 0; y < image->height; y++) {
        uint32_t *pixels = ROW(uint32_t, image, 0, y);
        const int32_t *rows[4];
        for (int channel = 0; channel < 4; channel++) rows[channel] = ROW(int32_t, light, channel % light->planes, y);
        if (MAX(red, MAX(green, blue)) > NARROW_GAIN || !row_is_opaque(pixels, width)) {
            light_sheer_row(pixels, rows, gains, light->planes == 3 ? KEEP_ALPHA : alpha_rule, width);
            continue;
        }
        const int32_t *reds = rows[0], *greens = rows[1], *blues = rows[2];
        for (int x = 0; x < width; x++)
            pixels[x] = OPAQUE_ALPHA | brightened(pixels[x], 0, reds[x], red) |
                        brightened(pixels[x], 8, greens[x], green) | brightened(pixels[x], 16, blues[x], blue);
    }
}

DISPATCH(fx_add_light, (const Grid *image, const Grid *light, const int *gains, int alpha_rule),
         (image, light, gains, alpha_rule))
