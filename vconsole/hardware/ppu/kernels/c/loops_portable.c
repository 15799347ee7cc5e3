/* The loops over pixels for any processor. */
#include <string.h>

#include "loops.h"

#define TARGET
#include "loops_shared.h"

static int color(Patch out, const Block *blocks, int hole) {
    uint32_t translucent = 0, palette[256];
    const uint32_t *copied = NULL;
    for (int x = 0; x < out.width; x += 8) {
        const Block block = blocks[x / 8];
        if (block.first && block.palette != copied) { /* A palette with the hole cut out saves a test per pixel. */
            memcpy(palette, copied = block.palette, sizeof palette);
            if (hole >= 0 && hole < 256) palette[hole] = 0;
        }
        for (int y = 0; y < out.height; y++) {
            uint32_t *run = out.pixels + y * out.stride + x;
            if (!block.first) memset(run, 0, 32);
            else
                for (int i = 0; i < 8; i++) run[i] = palette[block.first[y * block.down + i * block.across]];
        }
    }
    for (int y = 0; y < out.height; y++)
        for (int x = 0; x < out.width; x++) translucent |= translucency(out.pixels[y * out.stride + x]);
    return translucent >> 24 != 0;
}

static void sample(Patch out, Patch art, const double *inverse, int left, int top) {
    const double width = art.width, height = art.height, u_step = inverse[0], v_step = inverse[3];
    for (int y = 0; y < out.height; y++) {
        uint32_t *row = out.pixels + y * out.stride;
        double centre_y = top + y + 0.5, centre_x = left + 0.5;
        double row_u = inverse[1] * centre_y + inverse[2], row_v = inverse[4] * centre_y + inverse[5];
        memset(row, 0, (size_t)(out.width + 7) / 8 * 32);
        for (int x = 0; x < out.width; x++, centre_x++) {
            double u = u_step * centre_x + row_u + TIE_BIAS, v = v_step * centre_x + row_v + TIE_BIAS;
            if (u >= 0 && u < width && v >= 0 && v < height) row[x] = art.pixels[(int)v * art.stride + (int)u];
        }
    }
}

INLINE int32_t floored(double value) {
    return value > -FAR && value < FAR ? (int32_t)value - (value < (double)(int32_t)value) : NOWHERE;
}

static void project(int32_t *us, int32_t *vs, int count, const double *inverse, int y) {
    double centre_y = y + 0.5, row_w = inverse[7] * centre_y + inverse[8];
    double row_u = inverse[1] * centre_y + inverse[2], row_v = inverse[4] * centre_y + inverse[5];
    for (int x = 0; x < count; x++) {
        double centre_x = x + 0.5, w = inverse[6] * centre_x + row_w;
        us[x] = w > 0 ? floored((inverse[0] * centre_x + row_u) / w + TIE_BIAS) : NOWHERE;
        vs[x] = w > 0 ? floored((inverse[3] * centre_x + row_v) / w + TIE_BIAS) : NOWHERE;
    }
}

INLINE void stamp_run(uint32_t *RESTRICT row, const uint32_t *RESTRICT above, int count) {
    for (int x = 0; x < count; x++) row[x] ^= (row[x] ^ above[x]) & (0u - (above[x] >> 31));
}

static void stamp(uint32_t *onto, size_t onto_stride, int width, int height, const uint32_t *colors, size_t stride) {
    for (; height--; onto += onto_stride, colors += stride) stamp_run(onto, colors, width);
}

static void to_screen(const uint32_t *pixels, uint8_t *screen, size_t count, int brightness) {
    size_t i = 0;
    for (; i + 3 <= count; i += 2) { /* Each store runs 2 bytes past its 6, so the last few are left over. */
        uint64_t two = (pixels[i] & 0xFFFFFFu) | (uint64_t)pixels[i + 1] << 24;
        memcpy(screen + i * 3, &two, 8);
    }
    finish_screen(pixels, screen, i, count, brightness);
}

const Loops portable_loops = {color, sample, project, stamp, NULL, blend, fill, to_screen};
