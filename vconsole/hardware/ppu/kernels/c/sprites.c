/* Sprite planes. The definition is numpy_sprites.py. */
#include "pixels.h"

typedef struct {
    const Entry *entry;
    Placed placed;
    Box seen;
    int width, height, mirror_x, mirror_y, transpose, hole, alpha, loses_to;
    size_t palette;
    const int32_t *clips;
    /* From a sheet: its block's first pixel, and how far the sheet goes on from there. */
    const uint8_t *pixels;
    size_t stride, pixel_size;
    int room_x, room_y;
    /* From VRAM: the first tile, and the steps to the next one across and down. */
    size_t tile, tile_across, tile_down;
} Sprite;

/* The art under a point of the mirrored quad, or NULL beyond the sheet. */
INLINE const uint8_t *art_at(const Paint *paint, const Sprite *sprite, int across, int down) {
    int x = sprite->transpose ? down : across, y = sprite->transpose ? across : down;
    if (sprite->pixels)
        return x < sprite->room_x && y < sprite->room_y ? sprite->pixels + y * sprite->stride + x * sprite->pixel_size
                                                        : NULL;
    size_t tile = sprite->tile + (x >> 3) * sprite->tile_across + (y >> 3) * sprite->tile_down;
    return tile < paint->tile_count ? paint->tiles + tile * 64 + (y & 7) * 8 + (x & 7) : NULL;
}

#define TARGET
#define NAMED(name) name##_portable
#include "sprite_runs.h"
#ifdef HAVE_AVX2
#undef TARGET
#undef NAMED
#define TARGET AVX2
#define NAMED(name) name##_avx2
#include "sprite_runs.h"
#endif

static int find_art(const Paint *paint, const Plane *plane, Sprite *sprite) {
    const Entry *entry = sprite->entry;
    sprite->pixels = NULL;
    if (!entry->source) {
        size_t columns = (sprite->transpose ? sprite->height : sprite->width) / 8;
        size_t rows = (sprite->transpose ? sprite->width : sprite->height) / 8;
        sprite->hole = 0;
        sprite->tile = entry->tile;
        sprite->tile_across = plane->tile_order == ORDER_COLUMNS ? rows : 1;
        sprite->tile_down = plane->tile_order == ORDER_COLUMNS ? 1 : plane->tile_order == ORDER_GRID ? 16 : columns;
        return entry->tile < paint->tile_count;
    }
    if (entry->source >= plane->sheet_count || !plane->sheets[entry->source].pixels) return 0;
    const Sheet *sheet = plane->sheets + entry->source;
    uint32_t columns = sheet->width / 8, row = entry->tile / columns, column = entry->tile % columns;
    if (row >= (uint32_t)sheet->height / 8) return 0;
    sprite->hole = sheet->hole;
    sprite->pixel_size = sheet->hole == DIRECT_COLOR ? 4 : 1;
    sprite->stride = sheet->width * sprite->pixel_size;
    sprite->pixels = sheet->pixels + row * 8 * sprite->stride + column * 8 * sprite->pixel_size;
    sprite->room_x = sheet->width - column * 8;
    sprite->room_y = sheet->height - row * 8;
    return 1;
}

INLINE void draw_pixel(const Target *target, const Paint *paint, const Plane *plane, const Sprite *sprite,
                       const uint32_t *palette, size_t at, int u, int v) {
    const uint8_t *art = art_at(paint, sprite, sprite->mirror_x ? sprite->width - 1 - u : u,
                                sprite->mirror_y ? sprite->height - 1 - v : v);
    if (!art || *art == sprite->hole) return;
    uint32_t color = palette[*art];
    if (sprite->hole == DIRECT_COLOR) memcpy(&color, art, 4);
    if (!(color >> 24)) return;
    /* Putting the background back is how a sprite that loses to it still masks the sprites below. */
    if (target->cover && target->cover[at] >= sprite->loses_to)
        target->pixels[at] = plane->under[at - (size_t)target->first * target->width];
    else target->pixels[at] = blend_pixel(target->pixels[at], color, sprite->alpha, sprite->entry->blend);
}

static void draw_by_pixel(const Target *target, const Paint *paint, const Plane *plane, const Sprite *shared) {
    const Sprite sprite = *shared;
    const double *inverse = sprite.placed.inverse, *own = sprite.entry->transform;
    for (int y = sprite.seen.top; y < sprite.seen.bottom; y++) {
        const uint32_t *palette = palette_on_line(paint, y, sprite.palette);
        int right = sprite.clips ? MIN(sprite.seen.right, sprite.clips[y]) : sprite.seen.right;
        size_t row = (size_t)y * target->width;
        if (sprite.placed.plain) {
            for (int x = sprite.seen.left; x < right; x++)
                draw_pixel(target, paint, plane, &sprite, palette, row + x, x - sprite.placed.box.left,
                           y - sprite.placed.box.top);
            continue;
        }
        double centre_y = y + 0.5, row_w = inverse[7] * centre_y + inverse[8];
        double row_u = inverse[1] * centre_y + inverse[2], row_v = inverse[4] * centre_y + inverse[5];
        for (int x = sprite.seen.left; x < right; x++) {
            double centre_x = x + 0.5, u = inverse[0] * centre_x + row_u, v = inverse[3] * centre_x + row_v;
            if (!sprite.placed.affine) {
                double w = inverse[6] * centre_x + row_w;
                if (!(w > 0)) continue;
                u /= w, v /= w;
                /* Two negative k, the sprite's and the plane's, would pass the test of w alone. */
                if (!(own[6] * (u - sprite.entry->pivot[0]) + own[7] * (v - sprite.entry->pivot[1]) + own[8] > 0))
                    continue;
            }
            u += TIE_BIAS, v += TIE_BIAS;
            if (u >= 0 && u < sprite.width && v >= 0 && v < sprite.height)
                draw_pixel(target, paint, plane, &sprite, palette, row + x, (int)u, (int)v);
        }
    }
}

void draw_sprites(const Target *target, const Paint *paint, const Plane *plane) {
    for (size_t i = plane->count; i-- > 0;) {
        const Entry *entry = plane->entries + i;
        Sprite sprite;
        if (entry->plane != plane->number) continue;
        if (!place_sprite(entry, plane->placement, target->width, target->height, &sprite.placed)) continue;
        Box box = sprite.placed.box;
        Box seen = {MAX(box.left, 0), MAX(box.top, target->first), MIN(box.right, target->width),
                    MIN(box.bottom, target->last)};
        if (seen.left >= seen.right || seen.top >= seen.bottom) continue;
        int turn = entry->turn & 3;
        sprite.entry = entry;
        sprite.seen = seen;
        sprite.width = entry->width & ~7;
        sprite.height = entry->height & ~7;
        sprite.mirror_x = !!entry->flip_x ^ (turn == 1 || turn == 2);
        sprite.mirror_y = !!entry->flip_y ^ (turn >= 2);
        sprite.transpose = turn & 1;
        sprite.alpha = scale_alpha(entry->alpha, plane->alpha);
        sprite.loses_to = entry->priority == 0 ? COVER_HIGH : entry->priority == 1 ? COVER_LOW : 256;
        sprite.palette = plane->first_palette + entry->palette % plane->palettes;
        sprite.clips = plane->clips ? plane->clips + i * target->height : NULL;
        if (!find_art(paint, plane, &sprite)) continue;
        if (!sprite.placed.plain || target->cover || sprite.alpha != 255 || entry->blend != NORMAL ||
            sprite.hole == DIRECT_COLOR)
            draw_by_pixel(target, paint, plane, &sprite);
#ifdef HAVE_AVX2
        else if (use_avx2) draw_runs_avx2(target, paint, &sprite);
#endif
        else draw_runs_portable(target, paint, &sprite);
    }
}
