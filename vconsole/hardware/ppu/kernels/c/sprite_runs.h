/* An untransformed, unblended sprite, eight pixels at a time. Included once for each instruction set. */

TARGET static void NAMED(draw_runs)(const Target *target, const Paint *paint, const Sprite *shared) {
    const Sprite sprite = *shared; /* A copy, so that stores to the image cannot alias it. */
    const Box box = sprite.placed.box, seen = sprite.seen;
    const int start = (seen.left - box.left) & ~7, hole = sprite.hole;
    const size_t step = !sprite.transpose ? 1 : sprite.pixels ? sprite.stride : 8;
    for (int y = seen.top; y < seen.bottom; y++) {
        uint32_t *row = target->pixels + (size_t)y * target->width;
        const uint32_t *palette = palette_on_line(paint, y, sprite.palette);
        int right = sprite.clips ? MIN(seen.right, sprite.clips[y]) : seen.right;
        int down = sprite.mirror_y ? box.bottom - 1 - y : y - box.top;
        for (int x = box.left + start; x < right; x += 8) {
            int across = sprite.mirror_x ? box.right - 8 - x : x - box.left;
            const uint8_t *first = art_at(paint, &sprite, across, down);
            if (!first) continue;
            uint64_t run = load_run(first, step);
            if (sprite.mirror_x) run = mirror_run(run);
            if (x >= 0 && x + 8 <= right) NAMED(put_run)(row, x, run, palette, hole);
            else put_part(row, x, run, palette, hole, MAX(-x, 0), MIN(right - x, 8));
        }
    }
}
