/* One line of an untransformed layer, a cell at a time. Included once for each instruction set. */

TARGET static void NAMED(draw_cells)(uint32_t *row, const Paint *paint, const Layer *layer, int y, int map_x,
                                     int map_y, int left, int right, int period) {
    const uint32_t *cells = layer->cells + (size_t)(map_y >> 3) * layer->columns;
    const int32_t *rows = paint->rows + y * paint->rows_stride;
    const uint32_t *colors = paint->colors;
    const uint8_t *tiles = paint->tiles;
    const size_t tile_count = paint->tile_count, palette_count = paint->palette_count;
    const int hole = layer->solid_zero ? NO_HOLE : 0, columns = layer->columns;
    int unwrapped = map_x >> 3, column = unwrapped % columns;
    for (int x = left - (map_x & 7); x < right; x += 8) {
        uint32_t cell = cells[column];
        if (++column == columns) column = 0;
        if (++unwrapped == period) unwrapped = column = 0;
        size_t tile = cell & 0xFFFF, number = cell >> 16 & 255;
        if (cell & CELL_EMPTY || tile >= tile_count) continue;
        int line = cell & CELL_FLIP_Y ? 7 - (map_y & 7) : map_y & 7;
        uint64_t run = cell & CELL_TRANSPOSE ? load_run(tiles + tile * 64 + line, 8)
                                             : load_run(tiles + tile * 64 + line * 8, 1);
        if (!run && !hole) continue;
        if (cell & CELL_FLIP_X) run = mirror_run(run);
        const uint32_t *palette = colors + (size_t)rows[number < palette_count ? number : 0] * 256;
        if (x >= left && x + 8 <= right) NAMED(put_run)(row, x, run, palette, hole);
        else put_part(row, x, run, palette, hole, MAX(left - x, 0), MIN(right - x, 8));
    }
}
