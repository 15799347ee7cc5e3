/* Signed distances to a shape's outline. The definition is `outline_distance` in numpy/fx.py. */
#include <math.h>

#include "fx.h"

#define BLOCK 128

INLINE void fx_outline_distance_loop(double *distances, const double *xs, const double *ys, size_t count,
                                     const double *points, size_t corners) {
    for (size_t start = 0; start < count; start += BLOCK) {
        const double *x = xs + start, *y = ys + start;
        int size = (int)MIN(count - start, BLOCK);
        double nearest[BLOCK], alongs[BLOCK];
        int64_t inside[BLOCK];
        for (int i = 0; i < size; i++) {
            nearest[i] = INFINITY;
            inside[i] = 0;
        }
        for (size_t edge = 0; edge < (corners > 2 ? corners : 1); edge++) {
            const double *from = points + 2 * ((edge ? edge : corners) - 1), *to = points + 2 * edge;
            double from_x = from[0], from_y = from[1], to_y = to[1], run = to[0] - from_x, rise = to_y - from_y;
            double length = run * run + rise * rise;
            if (corners > 2 && rise != 0) {
                double slope = run / rise;
                for (int i = 0; i < size; i++)
                    inside[i] ^= ((y[i] < from_y) != (y[i] < to_y)) & (x[i] - from_x < (y[i] - from_y) * slope);
            }
            double per_x = length > 0 ? run / length : 0, per_y = length > 0 ? rise / length : 0;
            /* Separate loops, because a compiler will not use vectors across the clamp. */
            for (int i = 0; i < size; i++) {
                double along = (x[i] - from_x) * per_x + (y[i] - from_y) * per_y;
                along = along < 0 ? 0 : along;
                alongs[i] = along > 1 ? 1 : along;
            }
            for (int i = 0; i < size; i++) {
                double dx = x[i] - from_x - alongs[i] * run, dy = y[i] - from_y - alongs[i] * rise;
                double squared = dx * dx + dy * dy;
                nearest[i] = squared < nearest[i] ? squared : nearest[i];
            }
        }
        for (int i = 0; i < size; i++) distances[start + i] = inside[i] ? -sqrt(nearest[i]) : sqrt(nearest[i]);
    }
}

DISPATCH(fx_outline_distance,
         (double *distances, const double *x, const double *y, size_t count, const double *points, size_t corners),
         (distances, x, y, count, points, corners))
