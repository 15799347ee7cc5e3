/* Sprite planes. The definition is numpy/sprites.py. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "loops.h"

#define MAX_QUAD_PIXELS (1 << 16)
#define MAX_CACHE_PIXELS (2 * MAX_QUAD_PIXELS)
#define MAX_CACHE_SLOTS 1024
#define QUAD_PADDING 8
#define BLOCKS_AT_ONCE 32

/* All that a sprite's coloured quad depends on. */
typedef struct {
    uint64_t art, style;
} QuadKey;

/* A sprite's art in whole pixels, turned and flipped. Within one call, equal sprites share it. */
typedef struct {
    QuadKey key;
    uint32_t *pixels;
    int translucent;
} ColoredQuad;

/* A hash table of quads with two slots to a bucket, and the memory for their pixels. */
typedef struct {
    ColoredQuad *slots;
    size_t slot_count;
    uint32_t *pixels;
    size_t capacity, used;
} QuadCache;

typedef struct {
    const Target *target;
    const Paint *paint;
    const Plane *plane;
    QuadCache cache;
    uint32_t *strip;   /* Eight lines of a transformed sprite. */
    uint32_t *visible; /* One line of a sprite, without the pixels that tiles hide. */
} Job;

typedef struct {
    const Entry *entry;
    Placed placed;
    int alpha, loses_to;
    size_t palette;
    const int32_t *clips;
} Sprite;

/* Where a quad's indices come from. */
typedef struct {
    int width, height, mirror_x, mirror_y, transpose, hole;
    /* From a sheet: its block's first pixel, and how far the sheet goes on from there. */
    const uint8_t *pixels;
    size_t stride, pixel_size;
    int room_x, room_y;
    /* From VRAM: the first tile, and the steps to the next one across and down. */
    size_t tile, tile_across, tile_down;
    int wraps, in_grid;
} Art;

static int find_art(const Job *job, const Entry *entry, Art *art) {
    const Plane *plane = job->plane;
    int turn = entry->turn & 3;
    Art found = {.width = entry->width & ~7,
                 .height = entry->height & ~7,
                 .transpose = turn & 1,
                 .stride = 8,
                 .mirror_x = !!entry->flip_x ^ (turn == 1 || turn == 2),
                 .mirror_y = !!entry->flip_y ^ (turn >= 2)};
    *art = found;
    if (!entry->source) {
        size_t columns = (art->transpose ? art->height : art->width) / 8;
        size_t rows = (art->transpose ? art->width : art->height) / 8;
        int order = plane->tile_order & ~ORDER_WRAPS;
        art->wraps = plane->tile_order & ORDER_WRAPS && job->paint->tile_count;
        art->in_grid = order == ORDER_GRID;
        art->tile = entry->tile;
        art->tile_across = order == ORDER_COLUMNS ? rows : 1;
        art->tile_down = order == ORDER_COLUMNS ? 1 : order == ORDER_GRID ? 16 : columns;
        return art->wraps || entry->tile < job->paint->tile_count;
    }
    if (entry->source >= plane->sheet_count || !plane->sheets[entry->source].pixels) return 0;
    const Sheet *sheet = plane->sheets + entry->source;
    uint32_t columns = sheet->width / 8, row = entry->tile / columns, column = entry->tile % columns;
    if (row >= (uint32_t)sheet->height / 8) return 0;
    art->hole = sheet->hole;
    art->pixel_size = sheet->hole == DIRECT_COLOR ? 4 : 1;
    art->stride = sheet->width * art->pixel_size;
    art->pixels = sheet->pixels + row * 8 * art->stride + column * 8 * art->pixel_size;
    art->room_x = sheet->width - column * 8;
    art->room_y = sheet->height - row * 8;
    return 1;
}

/* The art under a point of the quad, or NULL beyond the sheet. */
INLINE const uint8_t *art_at(const Paint *paint, const Art *art, int u, int v) {
    int across = art->mirror_x ? art->width - 1 - u : u, down = art->mirror_y ? art->height - 1 - v : v;
    int x = art->transpose ? down : across, y = art->transpose ? across : down;
    if (art->pixels)
        return x < art->room_x && y < art->room_y ? art->pixels + y * art->stride + x * art->pixel_size : NULL;
    size_t tile = art->tile + (x >> 3) * art->tile_across + (y >> 3) * art->tile_down;
    if (art->wraps) {
        if (art->in_grid)
            tile = (art->tile & ~255) | ((art->tile + (y >> 3) * 16) & 240) | ((art->tile + (x >> 3)) & 15);
        tile %= paint->tile_count;
    }
    return tile < paint->tile_count ? paint->tiles + tile * 64 + (y & 7) * 8 + (x & 7) : NULL;
}

INLINE uint32_t color_at(const Paint *paint, const Art *art, const uint32_t *palette, int u, int v) {
    const uint8_t *at = art_at(paint, art, u, v);
    uint32_t color = 0;
    if (at && art->hole == DIRECT_COLOR) memcpy(&color, at, 4);
    else if (at && *at != art->hole) color = palette[*at];
    return color;
}

/* Colours a whole quad. Returns whether some pixel may be translucent. */
NOINLINE int color_quad(const Paint *paint, const Art *art, const uint32_t *palette, uint32_t *pixels) {
    uint32_t translucent = 0;
    if (art->hole == DIRECT_COLOR) {
        for (int v = 0; v < art->height; v++)
            for (int u = 0; u < art->width; u++)
                translucent |= translucency(*pixels++ = color_at(paint, art, NULL, u, v));
        return translucent >> 24;
    }
    ptrdiff_t across = art->transpose ? (ptrdiff_t)art->stride : 1, down = art->transpose ? 1 : (ptrdiff_t)art->stride;
    Block block = {NULL, palette, art->mirror_x ? -across : across, art->mirror_y ? -down : down};
    Block blocks[BLOCKS_AT_ONCE];
    for (int v = 0; v < art->height; v += 8)
        for (int u = 0; u < art->width; u += 8 * BLOCKS_AT_ONCE) {
            Patch rows = {pixels + (size_t)v * art->width + u, art->width, MIN(art->width - u, 8 * BLOCKS_AT_ONCE), 8};
            for (int i = 0; i < rows.width / 8; i++) {
                blocks[i] = block;
                blocks[i].first = art_at(paint, art, u + 8 * i, v);
            }
            translucent |= loops()->color(rows, blocks, art->hole);
        }
    return (int)translucent;
}

static void clear_cache(QuadCache *cache) {
    memset(cache->slots, 0, cache->slot_count * sizeof *cache->slots);
    cache->used = 0;
}

INLINE size_t area_of(const Entry *entry) { return (size_t)(entry->width & ~7) * (entry->height & ~7); }

INLINE int same_key(QuadKey a, QuadKey b) { return !((a.art ^ b.art) | (a.style ^ b.style)); }

/* The sprite's quad, or NULL if it has no art or is better drawn pixel by pixel. */
INLINE const ColoredQuad *quad_of(Job *job, const Sprite *sprite, Box seen) {
    QuadCache *cache = &job->cache;
    const Entry *entry = sprite->entry;
    const Paint *paint = job->paint;
    const int32_t *rows = paint->palette_rows + sprite->palette;
    uint32_t row = rows[seen.top * paint->rows_stride];
    for (int y = seen.top + 1; paint->rows_stride && y < seen.bottom; y++)
        if ((uint32_t)rows[y * paint->rows_stride] != row) return NULL;
    uint32_t turns = (entry->turn & 3) << 2 | !!entry->flip_y << 1 | !!entry->flip_x;
    QuadKey key = {(uint64_t)entry->tile << 32 | (uint32_t)entry->height << 16 | entry->width,
                   (uint64_t)row << 32 | turns << 16 | entry->source};
    uint64_t hash =
        ((key.art ^ key.art >> 29) + (key.style ^ key.style >> 25) * 0x2545F4914F6CDD1Du) * 0x9E3779B97F4A7C15u;
    ColoredQuad *bucket = cache->slots + (hash >> 54 & (cache->slot_count - 2));
    /* A branch on which slot it is would often be mispredicted. */
    ColoredQuad *slot = bucket + !same_key(bucket->key, key);
    if (same_key(slot->key, key)) return slot;

    size_t area = area_of(entry);
    Art art;
    if (area > MAX_QUAD_PIXELS || area / 16 > (size_t)(seen.right - seen.left) * (seen.bottom - seen.top)) return NULL;
    if (!find_art(job, entry, &art)) return NULL;
    if (cache->used + area + QUAD_PADDING > cache->capacity) clear_cache(cache);
    ColoredQuad made = {key, cache->pixels + cache->used, 0};
    made.translucent = color_quad(paint, &art, paint->colors + (size_t)row * 256, made.pixels);
    made.pixels[area] = 0; /* `sample` reads this hole for points outside the quad. */
    cache->used += area + QUAD_PADDING;
    bucket[1] = bucket[0];
    bucket[0] = made;
    return bucket;
}

/* Putting the background back is how a sprite that loses to it still masks the sprites below. */
static void hide_behind_tiles(uint32_t *RESTRICT row, const uint32_t *RESTRICT under,
                              const uint8_t *RESTRICT priorities, const uint32_t *RESTRICT colors,
                              uint32_t *RESTRICT kept, int count, int loses_to) {
    for (int x = 0; x < count; x++) {
        uint32_t lost = 0u - ((colors[x] >> 24 != 0) & (priorities[x] >= loses_to));
        row[x] ^= (row[x] ^ under[x]) & lost;
        kept[x] = colors[x] & ~lost;
    }
}

NOINLINE void blit_by_line(const Job *job, const Sprite *sprite, Box box, const uint32_t *colors, size_t stride,
                        int translucent) {
    const Target *target = job->target;
    for (int y = box.top; y < box.bottom; y++, colors += stride) {
        int right = sprite->clips ? MIN(box.right, sprite->clips[y]) : box.right;
        if (right <= box.left) continue;
        size_t at = (size_t)y * target->width + box.left;
        Patch onto = {target->pixels + at, 0, right - box.left, 1};
        if (sprite->loses_to)
            hide_behind_tiles(onto.pixels, job->plane->under + at - (size_t)target->first * target->width,
                           target->priorities + at, colors, job->visible, onto.width, sprite->loses_to);
        blit(onto, sprite->loses_to ? job->visible : colors, 0, translucent, sprite->alpha, sprite->entry->blend);
    }
}

/* Blits colours on a box of the screen, minding the line limits and priority. */
INLINE void blit_box(const Job *job, const Sprite *sprite, Box box, const uint32_t *colors, size_t stride,
                     int translucent) {
    const Target *target = job->target;
    Patch onto = {target->pixels + (size_t)box.top * target->width + box.left, target->width, box.right - box.left,
                  box.bottom - box.top};
    if (sprite->clips || sprite->loses_to) blit_by_line(job, sprite, box, colors, stride, translucent);
    else blit(onto, colors, stride, translucent, sprite->alpha, sprite->entry->blend);
}

/* Trims the columns left..right of some lines to those on which one row of the inverse can give 0..size, erring on
 * the wide side. `step` is 1 / row[0]. */
INLINE void narrow(double *left, double *right, Box lines, const double *row, double step, int size) {
    if (!(fabs(step) < 1e6)) return;
    double upper = row[1] * (lines.top + 0.5) + row[2], lower = row[1] * (lines.bottom - 0.5) + row[2];
    double from = (-0.01 - MAX(upper, lower)) * step, to = (size + 0.01 - MIN(upper, lower)) * step;
    *left = MAX(MIN(from, to) + 0.49, *left);
    *right = MIN(MAX(from, to) + 0.51, *right);
}

NOINLINE void draw_affine(const Job *job, const Sprite *sprite, Box seen, const ColoredQuad *quad) {
    const double *inverse = sprite->placed.inverse;
    Patch art = {quad->pixels, sprite->entry->width & ~7, sprite->entry->width & ~7, sprite->entry->height & ~7};
    const double u_step = 1 / inverse[0], v_step = 1 / inverse[3];
    for (int top = seen.top; top < seen.bottom; top += 8) {
        Box box = {0, top, 0, MIN(top + 8, seen.bottom)};
        double left = seen.left, right = seen.right;
        narrow(&left, &right, box, inverse, u_step, art.width);
        narrow(&left, &right, box, inverse + 3, v_step, art.height);
        if (!(left < right)) continue;
        box.left = (int)left;
        box.right = (int)right;
        if (box.left == box.right) continue;
        Patch out = {job->strip, (box.right - box.left + 7) & ~7, box.right - box.left, box.bottom - top};
        loops()->sample(out, art, inverse, box.left, top);
        box.right = MIN(box.left + (int)out.stride, job->target->width); /* Whole runs are quicker. */
        blit_box(job, sprite, box, job->strip, out.stride, quad->translucent);
    }
}

/* The quad pixel under a screen pixel. Returns 0 if there is none. */
INLINE int undo_warp(const Sprite *sprite, const Art *art, int x, int y, int *quad_x, int *quad_y) {
    const double *inverse = sprite->placed.inverse, *own = sprite->entry->transform;
    double centre_x = x + 0.5, centre_y = y + 0.5;
    double u = inverse[0] * centre_x + (inverse[1] * centre_y + inverse[2]);
    double v = inverse[3] * centre_x + (inverse[4] * centre_y + inverse[5]);
    if (!sprite->placed.affine) {
        double w = inverse[6] * centre_x + (inverse[7] * centre_y + inverse[8]);
        if (!(w > 0)) return 0;
        u /= w;
        v /= w;
        /* Two negative k, the sprite's and the plane's, would pass the test of w alone. */
        if (!(own[6] * (u - sprite->entry->pivot[0]) + own[7] * (v - sprite->entry->pivot[1]) + own[8] > 0)) return 0;
    }
    u += TIE_BIAS;
    v += TIE_BIAS;
    if (!(u >= 0 && u < art->width && v >= 0 && v < art->height)) return 0;
    *quad_x = (int)u, *quad_y = (int)v;
    return 1;
}

/* For what has no coloured quad: perspective, huge quads, slivers, and palettes that change part of the way down. */
NOINLINE void draw_by_pixel(const Job *job, const Sprite *sprite, Box seen) {
    Art art;
    if (!find_art(job, sprite->entry, &art)) return;
    for (int y = seen.top; y < seen.bottom; y++) {
        const uint32_t *palette = palette_on_line(job->paint, y, sprite->palette);
        uint32_t translucent = 0;
        for (int x = seen.left; x < seen.right; x++) {
            int u = x - sprite->placed.box.left, v = y - sprite->placed.box.top;
            int inside = sprite->placed.plain || undo_warp(sprite, &art, x, y, &u, &v);
            uint32_t color = inside ? color_at(job->paint, &art, palette, u, v) : 0;
            job->strip[x - seen.left] = color;
            translucent |= translucency(color);
        }
        Box line = {seen.left, y, seen.right, y + 1};
        blit_box(job, sprite, line, job->strip, 0, translucent >> 24);
    }
}

static void draw_entries(Job *job) {
    const Target *target = job->target;
    const Plane *plane = job->plane;
    for (size_t i = plane->count; i-- > 0;) {
        const Entry *entry = plane->entries + i;
        Sprite sprite;
        if (entry->plane != plane->number) continue;
        if (!place_sprite(entry, plane->placement, target->width, target->height, &sprite.placed)) continue;
        Box box = sprite.placed.box;
        Box seen = {MAX(box.left, MAX(plane->left, 0)), MAX(box.top, target->first), MIN(box.right, target->width),
                    MIN(box.bottom, target->end)};
        if (seen.left >= seen.right || seen.top >= seen.bottom) continue;
        sprite.entry = entry;
        sprite.alpha = (entry->alpha * plane->alpha + 127) / 255;
        sprite.loses_to = !target->priorities || entry->priority > 1 ? 0 : entry->priority ? TILE_LOW : TILE_HIGH;
        sprite.palette = plane->first_palette +
                         (entry->palette < plane->palettes ? entry->palette : entry->palette % plane->palettes);
        sprite.clips = plane->clips ? plane->clips + i * target->height : NULL;
        const ColoredQuad *quad = sprite.placed.plain || sprite.placed.affine ? quad_of(job, &sprite, seen) : NULL;
        size_t width = entry->width & ~7;
        if (!quad) draw_by_pixel(job, &sprite, seen);
        else if (!sprite.placed.plain) draw_affine(job, &sprite, seen, quad);
        else
            blit_box(job, &sprite, seen, quad->pixels + (seen.top - box.top) * width + (seen.left - box.left), width,
                     quad->translucent);
    }
}

/* Room for all of a plane's quads, or as many as the cache keeps at once. */
static size_t pixels_to_cache(const Plane *plane) {
    size_t pixels = 0;
    for (size_t i = 0; i < plane->count && pixels < MAX_CACHE_PIXELS; i++)
        if (plane->entries[i].plane == plane->number)
            pixels += MIN(area_of(plane->entries + i), MAX_QUAD_PIXELS) + QUAD_PADDING;
    return pixels;
}

int draw_sprites(const Target *target, const Paint *paint, const Plane *plane) {
    Job job = {target, paint, plane, {.slot_count = 16, .capacity = pixels_to_cache(plane)}, NULL, NULL};
    QuadCache *cache = &job.cache;
    while (cache->slot_count < MIN(2 * plane->count, MAX_CACHE_SLOTS)) cache->slot_count *= 2;
    size_t line = (target->width + 15) & ~15;
    size_t pixels = 9 * line + cache->capacity;
    void *scratch = malloc(CACHE_LINE + pixels * sizeof(uint32_t) + cache->slot_count * sizeof(ColoredQuad));
    if (!scratch) return 0;
    job.strip = align_to_cache_line(scratch);
    job.visible = job.strip + 8 * line;
    cache->pixels = job.visible + line;
    cache->slots = (ColoredQuad *)(cache->pixels + cache->capacity);
    clear_cache(cache);
    draw_entries(&job);
    free(scratch);
    return 1;
}
