/* Tile layers. The definition is numpy_tiles.py. */
#include <math.h>

#include "pixels.h"

#define TARGET
#define NAMED(name) name##_portable
#include "tile_runs.h"
#ifdef HAVE_AVX2
#undef TARGET
#undef NAMED
#define TARGET AVX2
#define NAMED(name) name##_avx2
#include "tile_runs.h"
#endif

INLINE int modulo(int64_t value, int period) {
    if (!(period & (period - 1))) return (int)(value & (period - 1));
    int rest = (int)(value % period);
    return rest < 0 ? rest + period : rest;
}

/* A layer coordinate as a map pixel, or -1 for a hole. */
INLINE int wrap(int64_t value, int wrap_cells, int map_cells, int mode) {
    int extent = wrap_cells * 8;
    if (extent && (value < 0 || value >= extent)) {
        if (mode == WRAP_REPEAT) value = modulo(value, extent);
        else if (mode == WRAP_CLAMP) value = value < 0 ? 0 : extent - 1;
        else return -1;
    }
    return modulo(value, map_cells * 8);
}

INLINE void draw_pixel(const Target *target, const Paint *paint, const Layer *layer, int x, int y, int map_x,
                       int map_y) {
    if (map_x < 0 || map_y < 0) return;
    uint32_t cell = layer->cells[(size_t)(map_y >> 3) * layer->columns + (map_x >> 3)];
    size_t tile = cell & 0xFFFF, number = cell >> 16 & 255, at = (size_t)y * target->width + x;
    if (cell & CELL_EMPTY || tile >= paint->tile_count) return;
    int across = (map_x & 7) ^ (cell & CELL_FLIP_X ? 7 : 0), down = (map_y & 7) ^ (cell & CELL_FLIP_Y ? 7 : 0);
    int index = paint->tiles[tile * 64 + (cell & CELL_TRANSPOSE ? across * 8 + down : down * 8 + across)];
    uint32_t color = palette_on_line(paint, y, number < paint->palette_count ? number : 0)[index];
    if (!(color >> 24) || !(index || layer->solid_zero)) return;
    if (target->cover) {
        if (target->cover[at] == COVER_HIGH && !(cell & CELL_PRIORITY)) return;
        target->cover[at] = !index ? COVER_NONE : cell & CELL_PRIORITY ? COVER_HIGH : COVER_LOW;
    }
    target->pixels[at] = blend_pixel(target->pixels[at], color, layer->alpha, layer->blend);
}

/* One axis of an inverse-mapped point as a pixel. Returns 0 for a hole. */
INLINE int land(double value, int size, int edge, int64_t *pixel) {
    if (!(value > -FAR && value < FAR)) return 0;
    *pixel = (int64_t)value - (value < (double)(int64_t)value);
    if (edge > EDGE_STRETCH || (*pixel >= 0 && *pixel < size)) return 1;
    *pixel = *pixel < 0 ? 0 : size - 1;
    return edge == EDGE_STRETCH;
}

static void draw_line_by_pixel(const Target *target, const Paint *paint, const Layer *layer, int y,
                               const Placement *placement) {
    double inverse[9];
    int plain = is_identity(placement->matrix), mosaic = layer->mosaic;
    if (!invert(placement->matrix, inverse)) return;
    int sampled_y = mosaic > 1 ? y - y % mosaic : y;
    double centre_y = sampled_y + 0.5;
    double row_u = inverse[1] * centre_y + inverse[2], row_v = inverse[4] * centre_y + inverse[5];
    double row_w = inverse[7] * centre_y + inverse[8];
    for (int x = layer->left; x < layer->right; x++) {
        int64_t u = mosaic > 1 ? x - x % mosaic : x, v = sampled_y;
        if (!plain) {
            double centre_x = (double)u + 0.5, w = inverse[6] * centre_x + row_w;
            if (!(w > 0)) continue;
            if (!land((inverse[0] * centre_x + row_u) / w + TIE_BIAS, target->width, layer->edge, &u)) continue;
            if (!land((inverse[3] * centre_x + row_v) / w + TIE_BIAS, target->height, layer->edge, &v)) continue;
        }
        draw_pixel(target, paint, layer, x, y,
                   wrap(u + (int32_t)placement->x, layer->wrap_columns, layer->columns, layer->wrap),
                   wrap(v + (int32_t)placement->y, layer->wrap_rows, layer->rows, layer->wrap));
    }
}

static void draw_line_by_cell(const Target *target, const Paint *paint, const Layer *layer, int y,
                              const Placement *placement) {
    int map_y = wrap((int64_t)y + (int32_t)placement->y, layer->wrap_rows, layer->rows, layer->wrap);
    if (map_y < 0) return;
    int64_t scroll = (int32_t)placement->x;
    int left = layer->left, right = layer->right;
    int period = layer->wrap_columns ? layer->wrap_columns : layer->columns;
    if (layer->wrap_columns && layer->wrap != WRAP_REPEAT) {
        left = (int)MIN(MAX(-scroll, left), right);
        right = (int)MAX(MIN(period * 8 - scroll, right), left);
        for (int x = layer->left; layer->wrap == WRAP_CLAMP && x < layer->right; x++)
            if (x < left || x >= right)
                draw_pixel(target, paint, layer, x, y, wrap(x + scroll, period, layer->columns, WRAP_CLAMP), map_y);
    }
    if (left >= right) return;
    uint32_t *row = target->pixels + (size_t)y * target->width;
    int map_x = modulo(left + scroll, period * 8);
#ifdef HAVE_AVX2
    if (use_avx2) {
        draw_cells_avx2(row, paint, layer, y, map_x, map_y, left, right, period);
        return;
    }
#endif
    draw_cells_portable(row, paint, layer, y, map_x, map_y, left, right, period);
}

void draw_tiles(const Target *target, const Paint *paint, const Layer *layer) {
    int simple = !target->cover && layer->alpha == 255 && layer->blend == NORMAL && layer->mosaic <= 1;
    for (int y = target->first; y < target->last; y++) {
        const Placement *placement = layer->placements + y * layer->placement_stride;
        if (simple && is_identity(placement->matrix)) draw_line_by_cell(target, paint, layer, y, placement);
        else draw_line_by_pixel(target, paint, layer, y, placement);
    }
}
