/* Where sprites land, and which of them a line has room for. The definition is numpy/placement.py. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

#define EDGE_SLACK (1.0 / 1024.0)

static int is_affine(const double *m) { return m[6] == 0 && m[7] == 0 && m[8] == 1; }

int invert(const double *m, double *inverse) {
    double adjugate[9] = {
        m[4] * m[8] - m[5] * m[7], m[2] * m[7] - m[1] * m[8], m[1] * m[5] - m[2] * m[4],
        m[5] * m[6] - m[3] * m[8], m[0] * m[8] - m[2] * m[6], m[2] * m[3] - m[0] * m[5],
        m[3] * m[7] - m[4] * m[6], m[1] * m[6] - m[0] * m[7], m[0] * m[4] - m[1] * m[3],
    };
    double determinant = m[0] * adjugate[0] + m[1] * adjugate[3] + m[2] * adjugate[6];
    double terms = fabs(m[0]) * (fabs(m[4] * m[8]) + fabs(m[5] * m[7])) +
                   fabs(m[1]) * (fabs(m[5] * m[6]) + fabs(m[3] * m[8])) +
                   fabs(m[2]) * (fabs(m[3] * m[7]) + fabs(m[4] * m[6]));
    if (!(fabs(determinant) > 1e-14 * terms)) return 0;
    for (int i = 0; i < 9; i++) inverse[i] = adjugate[i] / determinant;
    return 1;
}

static void multiply(const double *a, const double *b, double *product) {
    for (int row = 0; row < 9; row += 3)
        for (int column = 0; column < 3; column++)
            product[row + column] = a[row] * b[column] + a[row + 1] * b[column + 3] + a[row + 2] * b[column + 6];
}

static int32_t to_edge(double value) { return (int32_t)(value > -FAR ? MIN(value, FAR) : -FAR); }

static int place_transformed(const Entry *entry, const Placement *plane, double x, double y, int width, int height,
                             Placed *placed) {
    double pivot_x = entry->pivot[0], pivot_y = entry->pivot[1], own[9], moved[9], whole[9], back[9], plane_back[9];
    double from_pivot[9] = {1, 0, -pivot_x, 0, 1, -pivot_y, 0, 0, 1};
    double to_place[9] = {1, 0, x + pivot_x - entry->origin[0], 0, 1, y + pivot_y - entry->origin[1], 0, 0, 1};
    double to_pivot[9] = {1, 0, pivot_x, 0, 1, pivot_y, 0, 0, 1};
    double from_place[9] = {1, 0, -to_place[2], 0, 1, -to_place[5], 0, 0, 1};
    /* Each matrix is inverted alone: in their product, rounding can hide that one is singular. */
    if (!invert(entry->transform, back) || !invert(plane->matrix, plane_back)) return 0;
    multiply(to_pivot, back, own);
    multiply(own, from_place, moved);
    multiply(moved, plane_back, placed->inverse);
    multiply(entry->transform, from_pivot, own);
    multiply(to_place, own, moved);
    multiply(plane->matrix, moved, whole);
    placed->affine = is_affine(entry->transform) && is_affine(plane->matrix);

    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    int in_front = 0;
    for (int corner = 0; corner < 4; corner++) {
        double u = corner & 1 ? entry->width & ~7 : 0, v = corner & 2 ? entry->height & ~7 : 0;
        double k = whole[6] * u + whole[7] * v + whole[8];
        if (!(k > 0)) continue;
        double screen_x = (whole[0] * u + whole[1] * v + whole[2]) / k;
        double screen_y = (whole[3] * u + whole[4] * v + whole[5]) / k;
        if (!isfinite(screen_x) || !isfinite(screen_y)) return 0;
        left = MIN(left, screen_x);
        right = MAX(right, screen_x);
        top = MIN(top, screen_y);
        bottom = MAX(bottom, screen_y);
        in_front++;
    }
    if (!in_front) return 0;
    Box box = {0, 0, width, height};
    if (in_front == 4) {
        box.left = to_edge(ceil(left - 0.5 - EDGE_SLACK));
        box.top = to_edge(ceil(top - 0.5 - EDGE_SLACK));
        box.right = to_edge(floor(right + 0.5 + EDGE_SLACK));
        box.bottom = to_edge(floor(bottom + 0.5 + EDGE_SLACK));
    }
    placed->box = box;
    return box.left < box.right && box.top < box.bottom;
}

int place_any(const Entry *entry, const Placement *plane, int width, int height, Placed *placed) {
    double x = (double)entry->x - (int32_t)plane->x, y = (double)entry->y - (int32_t)plane->y;
    if (!placed->plain) return place_transformed(entry, plane, x, y, width, height, placed);
    if (entry->origin[0] != 0) x -= floor((double)entry->origin[0] + 0.5 + TIE_BIAS);
    if (entry->origin[1] != 0) y -= floor((double)entry->origin[1] + 0.5 + TIE_BIAS);
    if (!(x > -FAR && x < FAR && y > -FAR && y < FAR)) return 0;
    Box box = {(int32_t)x, (int32_t)y, (int32_t)x + (entry->width & ~7), (int32_t)y + (entry->height & ~7)};
    placed->box = box;
    return 1;
}

void sprite_boxes(const Entry *entries, size_t count, const Placement *planes, unsigned enabled, int width, int height,
                  Box *boxes) {
    memset(boxes, 0, count * sizeof(Box));
    for (size_t i = 0; i < count; i++) {
        Placed placed;
        unsigned plane = entries[i].plane;
        if (plane < 16 && enabled >> plane & 1 && place_sprite(entries + i, planes + plane, width, height, &placed))
            boxes[i] = placed.box;
    }
}

/* The screen columns that a sprite spends the line's pixels on. */
static void counted_span(Box box, const Limits *limits, int width, int64_t *left, int64_t *right) {
    *left = box.left;
    *right = box.right;
    if (limits->counts_off_side && *right - *left <= width) return;
    if (*left < 0) *left += -*left / 8 * 8;
    if (*right > width) *right -= (*right - width) / 8 * 8;
}

/* Whether every line has room for all that touches it. `changes` is zeroed room for two counts a line. */
static int all_fit(const Box *boxes, size_t count, const Limits *limits, int height, int64_t *changes) {
    for (size_t i = 0; i < count; i++) {
        int top = MIN(MAX(boxes[i].top, 0), height), bottom = MIN(MAX(boxes[i].bottom, 0), height);
        int64_t pixels = (int64_t)boxes[i].right - boxes[i].left;
        changes[2 * top]++;
        changes[2 * top + 1] += pixels;
        changes[2 * bottom]--;
        changes[2 * bottom + 1] -= pixels;
    }
    int64_t sprites = 0, pixels = 0;
    for (int y = 0; y < height; y++)
        if ((sprites += changes[2 * y]) > limits->sprites || (pixels += changes[2 * y + 1]) > limits->pixels) return 0;
    return 1;
}

/* Fills `clips` [entry, line] only if something visible is lost. Returns 1 then, 0 if not, -1 without memory. */
int limit_sprites(const Box *boxes, size_t count, const Limits *limits, int width, int height, int32_t *clips) {
    int64_t *spent = calloc((size_t)height * 4 + 2, sizeof(int64_t));
    if (!spent) return -1;
    if (all_fit(boxes, count, limits, height, spent + 2 * height)) count = 0;
    int64_t *found = spent + height;
    int lost = 0;
    /* The second pass is for machines that spend pixels from the last sprite found back to the first. */
    for (int pass = 0; pass <= !!limits->drops_earlier; pass++)
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = ((pass ? count - 1 - turn : turn) + (size_t)limits->first_entry) % count;
            Box box = boxes[i];
            int64_t left, right;
            if (!limits->counts_off_side && (box.right <= 0 || box.left >= width)) continue;
            counted_span(box, limits, width, &left, &right);
            for (int y = MAX(box.top, 0); y < MIN(box.bottom, height); y++) {
                int64_t place = pass ? --found[y] : found[y]++, cut = left;
                if (place < limits->sprites) {
                    if (limits->drops_earlier && !pass) continue;
                    cut += MAX(limits->pixels - spent[y], 0);
                    spent[y] += right - left;
                }
                if (MAX(cut, 0) >= MIN(right, width)) continue;
                if (!lost++)
                    for (size_t at = 0; at < count * height; at++) clips[at] = width;
                clips[i * height + y] = (int32_t)MAX(cut, 0);
            }
        }
    free(spent);
    return lost != 0;
}
