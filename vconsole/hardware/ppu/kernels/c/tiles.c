/* Tile layers. The definition is numpy/tiles.py. */
#include <stdlib.h>
#include <string.h>

#include "loops.h"

/* Lines of one row of cells are coloured together, if their scrolls are no further apart than this. */
#define SPREAD 128
/* A mark is a pixel's value for the priority buffer, with this bit added if its cell has priority. */
#define MARK_PRIORITY 256
#define CELL_SPECIAL (CELL_EMPTY | CELL_TRANSPOSE | CELL_FLIP_X | CELL_FLIP_Y)

/* How a layer coordinate becomes a map pixel. `mask` is not 0 where that is all it takes. */
typedef struct {
    int extent, size, mode, mask;
} Axis;

typedef struct {
    const Target *target;
    const Paint *paint;
    const Layer *layer;
    Axis across, down;
    /* Scratch: eight lines of colours and of marks, a block for each cell, and a projected line. */
    uint32_t *strip_colors, *strip_marks;
    Block *blocks, *mark_blocks;
    int32_t *line_us, *line_vs;
    uint32_t mark_palettes[2][256];
} Job;

INLINE int is_power_of_two(int value) { return !(value & (value - 1)); }

static Axis axis_of(int wrap_cells, int map_cells, int mode) {
    Axis axis = {wrap_cells * 8, map_cells * 8, mode, 0};
    if (is_power_of_two(axis.size) && (!axis.extent || (mode == WRAP_REPEAT && is_power_of_two(axis.extent))))
        axis.mask = (axis.size - 1) & (axis.extent - 1);
    return axis;
}

INLINE int modulo(int64_t value, int period) {
    if (value >= 0 && value < period) return (int)value;
    if (is_power_of_two(period)) return (int)(value & (period - 1));
    int rest = (int)(value % period);
    return rest < 0 ? rest + period : rest;
}

/* A layer coordinate as a map pixel, or -1 for a hole. */
INLINE int wrap(int64_t value, Axis axis) {
    if (axis.mask) return (int)(value & axis.mask);
    if (axis.extent && (value < 0 || value >= axis.extent)) {
        if (axis.mode == WRAP_REPEAT) value = modulo(value, axis.extent);
        else if (axis.mode == WRAP_CLAMP) value = value < 0 ? 0 : axis.extent - 1;
        else return -1;
    }
    return modulo(value, axis.size);
}

INLINE const Placement *placement_on(const Layer *layer, int y) {
    return layer->placements + y * layer->placement_stride;
}

/* A cell's art from its line `down` on. */
INLINE Block block_of(const Paint *paint, uint32_t cell, int y, int down) {
    size_t tile = cell & 0xFFFF, number = cell >> 16 & 255;
    Block block = {NULL, NULL, 1, 8};
    if (cell & CELL_EMPTY || tile >= paint->tile_count) return block;
    block.first = paint->tiles + tile * 64;
    block.palette = palette_on_line(paint, y, number < paint->palette_count ? number : 0);
    if (cell & (CELL_TRANSPOSE | CELL_FLIP_X | CELL_FLIP_Y)) {
        if (cell & CELL_TRANSPOSE) {
            block.across = 8;
            block.down = 1;
        }
        if (cell & CELL_FLIP_X) {
            block.first += 7 * block.across;
            block.across = -block.across;
        }
        if (cell & CELL_FLIP_Y) {
            block.first += 7 * block.down;
            block.down = -block.down;
        }
    }
    block.first += down * block.down;
    return block;
}

/* Blits one line's colours, on the layer's columns. A cell without priority stays behind one with it. */
static void blit_line(const Job *job, int y, uint32_t *RESTRICT colors, const uint32_t *RESTRICT marks,
                      int translucent) {
    const Layer *layer = job->layer;
    size_t start = (size_t)y * job->target->width + layer->left;
    Patch onto = {job->target->pixels + start, 0, layer->right - layer->left, 1};
    if (job->target->priorities && layer->marks_levels) {
        uint8_t *RESTRICT levels = job->target->priorities + start;
        for (int x = 0; x < onto.width; x++) levels[x] = (uint8_t)(marks[x] / MARK_PRIORITY);
    } else if (job->target->priorities) {
        uint8_t *RESTRICT priorities = job->target->priorities + start;
        for (int x = 0; x < onto.width; x++) {
            uint32_t held = priorities[x];
            uint32_t shown = (colors[x] >> 24 != 0) & ((held != TILE_HIGH) | marks[x] / MARK_PRIORITY);
            priorities[x] = (uint8_t)(held ^ ((held ^ marks[x]) & (0u - shown)));
            colors[x] &= 0u - shown;
        }
    }
    blit(onto, colors, 0, translucent, layer->alpha, layer->blend);
}

/* Applies the edge mode to a projected coordinate. */
INLINE int32_t edged(int32_t pixel, int size, int edge) {
    if (edge > EDGE_STRETCH || pixel == NOWHERE || (pixel >= 0 && pixel < size)) return pixel;
    return edge == EDGE_BLANK ? NOWHERE : pixel < 0 ? 0 : size - 1;
}

/* Columns of 16 pixels move with the low bits of the scroll. The part column at the left has none of its own. */
INLINE int32_t column_scroll(const Layer *layer, int x, int y, int64_t scroll_x) {
    int64_t from_first = (int64_t)x - layer->column_origin - (-scroll_x & 15);
    if (from_first < 0) return 0;
    return (int32_t)layer->column_scrolls[y * layer->column_stride + modulo(from_first >> 4, (int)layer->column_count)];
}

/* Colours a line's pixels from `x` for as long as they need no edge rule, turn or hole. Returns where it stopped.
 * The map's sides must be powers of two. A floor in perspective is nearly all of this kind. */
NOINLINE int color_simple_pixels(const Job *job, int y, int x, uint32_t *translucent) {
    const Layer *layer = job->layer;
    const Paint paint = *job->paint;
    const Placement *placement = placement_on(layer, y);
    const uint32_t scroll_x = (uint32_t)placement->x, scroll_y = (uint32_t)placement->y;
    const uint32_t mask_x = job->across.mask, mask_y = job->down.mask, solid_zero = layer->solid_zero;
    const int is_open = layer->edge > EDGE_STRETCH, right = layer->right;
    const uint32_t width = job->target->width, height = job->target->height, *cells = layer->cells;
    const int32_t *us = job->line_us, *vs = job->line_vs, *rows = paint.palette_rows + y * paint.rows_stride;
    const size_t columns = layer->columns;
    uint32_t *RESTRICT colors = job->strip_colors, seen = 0;
    for (; x < right; x++) {
        if (is_open ? us[x] == NOWHERE || vs[x] == NOWHERE : (uint32_t)us[x] >= width || (uint32_t)vs[x] >= height)
            break;
        uint32_t map_x = (us[x] + scroll_x) & mask_x, map_y = (vs[x] + scroll_y) & mask_y;
        uint32_t cell = cells[(map_y >> 3) * columns + (map_x >> 3)];
        size_t tile = cell & 0xFFFF, number = cell >> 16 & 255;
        if (cell & CELL_SPECIAL || tile >= paint.tile_count || number >= paint.palette_count) break;
        uint32_t index = paint.tiles[tile * 64 + (map_y & 7) * 8 + (map_x & 7)];
        uint32_t color = paint.colors[(size_t)rows[number] * 256 + index];
        colors[x] = index | solid_zero ? color : 0;
        seen |= translucency(color);
    }
    *translucent |= seen;
    return x;
}

NOINLINE void draw_line_by_pixel(const Job *job, int y) {
    const Layer layer = *job->layer;
    const Paint paint = *job->paint;
    const Axis across = job->across, down = job->down;
    const Placement *placement = placement_on(&layer, y);
    const int64_t scroll_x = (int32_t)placement->x, scroll_y = (int32_t)placement->y;
    const int width = job->target->width, height = job->target->height, mosaic = MAX(layer.mosaic, 1);
    const int32_t *rows = paint.palette_rows + y * paint.rows_stride;
    const int marked = job->target->priorities != NULL, first = layer.left - layer.left % mosaic;
    double inverse[9];
    if (layer.is_inverse) memcpy(inverse, placement->matrix, sizeof inverse);
    else if (!invert(placement->matrix, inverse)) return;
    loops()->project(job->line_us, job->line_vs, layer.right, inverse, y - y % mosaic);
    uint32_t translucent = 0;
    const int is_simple = across.mask && down.mask && mosaic == 1 && !marked && !layer.column_scrolls;
    for (int x = first; x < layer.right; x += mosaic) {
        if (is_simple) x = color_simple_pixels(job, y, x, &translucent);
        if (x == layer.right) break;
        int32_t u = edged(job->line_us[x], width, layer.edge), v = edged(job->line_vs[x], height, layer.edge);
        job->strip_colors[x] = job->strip_marks[x] = 0;
        if (u == NOWHERE || v == NOWHERE) continue;
        int64_t layer_x = u + scroll_x, layer_y = v + scroll_y;
        if (layer.column_scrolls) layer_y += column_scroll(&layer, x, y, scroll_x);
        int map_x = wrap(layer_x, across), map_y = wrap(layer_y, down);
        uint32_t cell = 0;
        if ((map_x | map_y) >= 0) cell = layer.cells[(size_t)(map_y >> 3) * layer.columns + (map_x >> 3)];
        else if (layer.wrap != WRAP_TILE_ZERO) continue;
        size_t tile = cell & 0xFFFF, number = cell >> 16 & 255;
        size_t pixel = ((map_y < 0 ? layer_y : map_y) & 7) * 8 + ((map_x < 0 ? layer_x : map_x) & 7);
        if (cell & CELL_EMPTY || tile >= paint.tile_count) continue;
        if (cell & (CELL_TRANSPOSE | CELL_FLIP_X | CELL_FLIP_Y)) {
            pixel ^= (cell & CELL_FLIP_X ? 7 : 0) | (cell & CELL_FLIP_Y ? 56 : 0);
            if (cell & CELL_TRANSPOSE) pixel = (pixel & 7) * 8 + (pixel >> 3);
        }
        int index = paint.tiles[tile * 64 + pixel];
        uint32_t color = paint.colors[(size_t)rows[number < paint.palette_count ? number : 0] * 256 + index];
        job->strip_colors[x] = color & (0u - ((index | layer.solid_zero) != 0));
        translucent |= translucency(color);
        if (marked) job->strip_marks[x] = job->mark_palettes[!!(cell & CELL_PRIORITY)][index];
    }
    for (int x = first; mosaic > 1 && x < layer.right; x += mosaic)
        for (int copy = x + 1; copy < MIN(x + (int64_t)mosaic, layer.right); copy++) {
            job->strip_colors[copy] = job->strip_colors[x];
            job->strip_marks[copy] = job->strip_marks[x];
        }
    blit_line(job, y, job->strip_colors + layer.left, job->strip_marks + layer.left, translucent >> 24);
}

/* Fills `blocks` for `count` cells from the layer pixel `start`, which is a multiple of eight. */
NOINLINE void find_blocks(const Job *job, int y, int map_y, int64_t start, int count) {
    const Paint paint = *job->paint;
    const Axis across = job->across;
    const uint32_t *cells = job->layer->cells + (size_t)(map_y >> 3) * job->layer->columns;
    if (across.mask)
        for (int i = 0; i < count; i++)
            job->blocks[i] = block_of(&paint, cells[((start + 8 * i) & across.mask) >> 3], y, map_y & 7);
    else
        for (int i = 0; i < count; i++) {
            int64_t x = start + 8 * i;
            int map_x = wrap(x, across);
            Block block = block_of(&paint, map_x < 0 ? CELL_EMPTY : cells[map_x >> 3], y, map_y & 7);
            if (across.mode == WRAP_CLAMP && across.extent && block.first && (x < 0 || x >= across.extent))
                block.first += (map_x & 7) * block.across, block.across = 0; /* One column repeats. */
            job->blocks[i] = block;
        }
    for (int i = 0; job->target->priorities && i < count; i++) {
        job->mark_blocks[i] = job->blocks[i];
        if (job->blocks[i].first)
            job->mark_blocks[i].palette =
                job->mark_palettes[!!(cells[wrap(start + 8 * i, across) >> 3] & CELL_PRIORITY)];
    }
}

static int same_palettes(const Paint *paint, int y, int other) {
    return !paint->rows_stride ||
           !memcmp(paint->palette_rows + y * paint->rows_stride, paint->palette_rows + other * paint->rows_stride,
                   paint->palette_count * sizeof *paint->palette_rows);
}

/* The short cut for eight lines that simply replace what they cover. Returns 0 if they are still to be drawn. */
static int stamp_cells(const Job *job, int y, const int *shifts, int count, int hole) {
    const Target *target = job->target;
    const Layer *layer = job->layer;
    if (!loops()->stamp_cells || target->priorities || layer->alpha != 255 || layer->blend != NORMAL) return 0;
    if (y == 0 || y + 8 == target->height || target->width < SPREAD + 8) return 0; /* It needs room either side. */
    Patch onto = {target->pixels + (size_t)y * target->width + layer->left, target->width, layer->right - layer->left,
                  8};
    return loops()->stamp_cells(onto, shifts, job->blocks, count, hole);
}

/* Draws the untransformed line `y`, and those after it that read on down the same cells. Returns how many. */
static int draw_lines_by_cell(const Job *job, int y) {
    const Layer *layer = job->layer;
    const Placement *first = placement_on(layer, y);
    int map_y = wrap((int64_t)y + (int32_t)first->y, job->down), lines = 1;
    if (map_y < 0) return 1;
    int64_t least = (int32_t)first->x, most = least;
    for (; (map_y + lines) & 7 && y + lines < job->target->end; lines++) {
        const Placement *next = placement_on(layer, y + lines);
        int64_t x = (int32_t)next->x;
        if (wrap((int64_t)y + lines + (int32_t)next->y, job->down) != map_y + lines) break;
        if (MAX(most, x) - MIN(least, x) > SPREAD || !same_palettes(job->paint, y, y + lines)) break;
        if (next != first && !is_identity(next->matrix)) break;
        least = MIN(least, x);
        most = MAX(most, x);
    }
    int64_t start = (least + layer->left) & ~(int64_t)7;
    int width = (int)(most + layer->right - start + 7) & ~7;
    find_blocks(job, y, map_y, start, width / 8);
    int shifts[8], hole = layer->solid_zero ? NO_HOLE : 0;
    for (int line = 0; line < lines; line++)
        shifts[line] = (int)((int64_t)(int32_t)placement_on(layer, y + line)->x + layer->left - start);
    if (lines == 8 && stamp_cells(job, y, shifts, width / 8, hole)) return lines;
    Patch colors = {job->strip_colors, width, width, lines}, marks = {job->strip_marks, width, width, lines};
    int translucent = loops()->color(colors, job->blocks, hole);
    if (job->target->priorities) loops()->color(marks, job->mark_blocks, NO_HOLE);
    for (int line = 0; line < lines; line++) {
        size_t at = (size_t)line * width + shifts[line];
        blit_line(job, y + line, job->strip_colors + at, job->strip_marks + at, translucent);
    }
    return lines;
}

/* When every line has the same scrolls, each column is an ordinary layer of its own. */
static void draw_by_column(Job *job) {
    const Layer *whole = job->layer;
    Layer column = *whole;
    Placement placement = *whole->placements;
    int64_t scroll_x = (int32_t)placement.x;
    column.placements = &placement;
    job->layer = &column;
    for (; column.left < whole->right; column.left = column.right) {
        int64_t into_column = ((int64_t)column.left - whole->column_origin + scroll_x) & 15;
        column.right = MIN(column.left + 16 - (int)into_column, whole->right);
        placement.y = (int32_t)whole->placements->y + (int64_t)column_scroll(whole, column.left, 0, scroll_x);
        if (placement.y != (int32_t)placement.y) { /* The sum does not fit a scroll. */
            placement.y = whole->placements->y;
            for (int y = job->target->first; y < job->target->end; y++) draw_line_by_pixel(job, y);
            continue;
        }
        for (int y = job->target->first; y < job->target->end;) y += draw_lines_by_cell(job, y);
    }
    job->layer = whole;
}

int draw_tiles(const Target *target, const Paint *paint, const Layer *layer) {
    size_t line = (target->width + SPREAD + 31) & ~15;
    void *scratch = malloc(CACHE_LINE + 18 * line * sizeof(uint32_t) + 2 * (line / 8) * sizeof(Block));
    if (!scratch) return 0;
    Job job;
    job.target = target;
    job.paint = paint;
    job.layer = layer;
    job.across = axis_of(layer->wrap_columns, layer->columns, layer->wrap);
    job.down = axis_of(layer->wrap_rows, layer->rows, layer->wrap);
    job.strip_colors = align_to_cache_line(scratch);
    job.strip_marks = job.strip_colors + 8 * line;
    job.line_us = (int32_t *)(job.strip_marks + 8 * line);
    job.line_vs = job.line_us + line;
    job.blocks = (Block *)(job.line_vs + line);
    job.mark_blocks = job.blocks + line / 8;
    for (int index = 0; target->priorities && index < 256; index++) {
        job.mark_palettes[0][index] = index ? TILE_LOW : TILE_NONE;
        job.mark_palettes[1][index] = (index ? TILE_HIGH : TILE_NONE) | MARK_PRIORITY;
    }
    int by_pixel = layer->mosaic > 1 || layer->is_inverse || layer->wrap == WRAP_TILE_ZERO;
    int lines_agree = !layer->placement_stride && is_identity(layer->placements->matrix);
    int by_column = layer->column_scrolls && !layer->column_stride && lines_agree && !by_pixel;
    by_pixel |= layer->column_scrolls != NULL;
    if (by_column) draw_by_column(&job);
    for (int y = target->first; y < target->end && !by_column;) {
        if (!by_pixel && is_identity(placement_on(layer, y)->matrix)) y += draw_lines_by_cell(&job, y);
        else draw_line_by_pixel(&job, y++);
    }
    free(scratch);
    return 1;
}
