/* How much of each pixel a shape covers, and filling and erasing by that. The definitions are in numpy/shapes.py.
 *
 * Only the pixels near an outline are measured. The rest are wholly in or out, which gives the same weights.
 */
#include <math.h>

#include "fx.h"

#define ON_OUTLINE 1e-9
#define MODEST 1e6  /* Among numbers up to this, rounding errors stay far below the margin. */
#define MARGIN 0.01 /* pixels */
#define BLOCK 128

/* The columns from `first` up to, but not including, `end`. */
typedef struct {
    int first, end;
} Span;

typedef struct {
    double from_x, from_y, to_y, run, rise, per_x, per_y, slope;
    Span near; /* on the row in hand */
} Edge;

/* A shape that is being worked through row by row, over `width` columns from `left`. */
typedef struct {
    const Outline *shape;
    int left, width, modest;
    double band;                         /* How far the weights vary, to each side of the line at `radius`. */
    double low_x, high_x, low_y, high_y; /* Nothing outside these is covered. */
    size_t edge_count;
    Edge *edges;
    double *nearest; /* Squared distances. Between rows they are all infinite. */
    uint32_t *colors;
    int32_t *shares;
    uint16_t *weights;
    uint8_t *inside;
} Raster;

size_t fx_shape_scratch(const Outline *shape, int width) {
    return (shape->corners * sizeof(Edge) + (size_t)width * (8 + 4 + 4 + 2 + 1)) / 4 + 1;
}

static size_t make_edges(Edge *edges, const Outline *shape) {
    size_t corners = shape->corners, count = corners > 2 ? corners : MIN(corners, 1);
    for (size_t i = 0; i < count; i++) {
        const double *from = shape->points + 2 * ((i ? i : corners) - 1), *to = shape->points + 2 * i;
        double run = to[0] - from[0], rise = to[1] - from[1], length = run * run + rise * rise;
        Edge edge = {from[0], from[1], to[1], run, rise, length > 0 ? run / length : 0, length > 0 ? rise / length : 0,
                     rise != 0 ? run / rise : 0, {0, 0}};
        edges[i] = edge;
    }
    return count;
}

/* How far along an edge, from 0 to 1, its nearest point lies. */
INLINE double share_along(const Edge *edge, double x, double y) {
    double along = (x - edge->from_x) * edge->per_x + (y - edge->from_y) * edge->per_y;
    along = along < 0 ? 0 : along;
    return along > 1 ? 1 : along;
}

/* The lesser of `nearest` and the squared distance to a point along an edge. */
INLINE double nearer(double nearest, const Edge *edge, double along, double x, double y) {
    double dx = x - edge->from_x - along * edge->run, dy = y - edge->from_y - along * edge->rise;
    double squared = dx * dx + dy * dy;
    return squared < nearest ? squared : nearest;
}

INLINE int crosses(const Edge *edge, double y) { return (y < edge->from_y) != (y < edge->to_y); }

INLINE int is_left_of(const Edge *edge, double x, double y) {
    return x - edge->from_x < (y - edge->from_y) * edge->slope;
}

/* The weight at a signed distance from the points' outline, before any inversion. */
INLINE uint16_t weight_at(const Outline *shape, double distance) {
    distance -= shape->radius;
    if (shape->stroke_width) distance = fabs(distance) - shape->stroke_width / 2;
    if (!shape->feather) return distance <= ON_OUTLINE ? WHOLE : 0;
    double depth = shape->feather / 2 - distance;
    if (!(depth > 0)) return 0;
    return depth < shape->feather ? (uint16_t)(depth / shape->feather * WHOLE + 0.5) : WHOLE;
}

INLINE void fx_cover_points_loop(uint16_t *weights, const double *xs, const double *ys, size_t count,
                                 const Outline *shape, void *scratch) {
    Edge *edges = scratch;
    size_t edge_count = make_edges(edges, shape);
    for (size_t start = 0; start < count; start += BLOCK) {
        int size = (int)MIN(count - start, BLOCK);
        double x[BLOCK], y[BLOCK], nearest[BLOCK], alongs[BLOCK];
        int64_t inside[BLOCK];
        for (int i = 0; i < size; i++) {
            x[i] = xs[start + i] - shape->nudge;
            y[i] = ys[start + i] - 2 * shape->nudge;
            nearest[i] = INFINITY;
            inside[i] = 0;
        }
        for (size_t number = 0; number < edge_count; number++) {
            const Edge edge = edges[number];
            if (shape->corners > 2)
                for (int i = 0; i < size; i++) inside[i] ^= crosses(&edge, y[i]) & is_left_of(&edge, x[i], y[i]);
            /* Separate loops, because a compiler will not use vectors across the clamp. */
            for (int i = 0; i < size; i++) alongs[i] = share_along(&edge, x[i], y[i]);
            for (int i = 0; i < size; i++) nearest[i] = nearer(nearest[i], &edge, alongs[i], x[i], y[i]);
        }
        for (int i = 0; i < size; i++) {
            uint16_t weight = weight_at(shape, inside[i] ? -sqrt(nearest[i]) : sqrt(nearest[i]));
            weights[start + i] = shape->inverted ? WHOLE - weight : weight;
        }
    }
}

DISPATCH(fx_cover_points,
         (uint16_t *weights, const double *x, const double *y, size_t count, const Outline *shape, void *scratch),
         (weights, x, y, count, shape, scratch))

static Raster start_raster(const Outline *shape, int left, int width, void *scratch) {
    Raster raster;
    raster.shape = shape;
    raster.left = left;
    raster.width = width;
    raster.edges = scratch;
    raster.edge_count = make_edges(raster.edges, shape);
    raster.nearest = (double *)(raster.edges + shape->corners);
    raster.colors = (uint32_t *)(raster.nearest + width);
    raster.shares = (int32_t *)(raster.colors + width);
    raster.weights = (uint16_t *)(raster.shares + width);
    raster.inside = (uint8_t *)(raster.weights + width);
    for (int i = 0; i < width; i++) raster.nearest[i] = INFINITY;
    raster.band = (shape->stroke_width + shape->feather) / 2 + MARGIN;
    double reach = shape->radius + raster.band;
    raster.modest = reach < MODEST;
    raster.low_x = raster.low_y = INFINITY;
    raster.high_x = raster.high_y = -INFINITY;
    for (const double *point = shape->points; point < shape->points + 2 * shape->corners; point += 2) {
        raster.modest &= fabs(point[0]) < MODEST && fabs(point[1]) < MODEST;
        raster.low_x = MIN(raster.low_x, point[0] - reach);
        raster.high_x = MAX(raster.high_x, point[0] + reach);
        raster.low_y = MIN(raster.low_y, point[1] - reach);
        raster.high_y = MAX(raster.high_y, point[1] + reach);
    }
    return raster;
}

INLINE double center_of(const Raster *raster, int column) {
    return (double)raster->left + column + 0.5 - raster->shape->nudge;
}

/* How many columns have their centres at or before `x`. */
INLINE int columns_up_to(const Raster *raster, double x) {
    double count = x + raster->shape->nudge + 0.5 - raster->left;
    return count >= raster->width ? raster->width : count > 0 ? (int)count : 0;
}

INLINE Span span_between(const Raster *raster, double low, double high) {
    Span span = {columns_up_to(raster, low), columns_up_to(raster, high)};
    span.end = MAX(span.first, span.end);
    return span;
}

INLINE void set_weights(uint16_t *weights, int first, int end, uint16_t weight) {
    for (int i = first; i < end; i++) weights[i] = weight;
}

static void measure_disc(const Raster *raster, int first, int end, double y) {
    const Outline shape = *raster->shape;
    double center_x = shape.points[0], dy = y - shape.points[1];
    for (int i = first; i < end; i++) {
        double dx = center_of(raster, i) - center_x;
        raster->weights[i] = weight_at(&shape, sqrt(dx * dx + dy * dy));
    }
}

/* The columns on a row that lie within `radius` of a disc's centre. */
static Span chord(const Raster *raster, double y, double radius) {
    const double *center = raster->shape->points;
    double dy = y - center[1], half = radius > fabs(dy) ? sqrt(radius * radius - dy * dy) : 0;
    return span_between(raster, center[0] - half, center[0] + half);
}

static Span cover_disc_row(const Raster *raster, double y) {
    const Outline *shape = raster->shape;
    Span outer = chord(raster, y, shape->radius + raster->band), inner = chord(raster, y, shape->radius - raster->band);
    measure_disc(raster, outer.first, inner.first, y);
    set_weights(raster->weights, inner.first, inner.end, shape->stroke_width ? 0 : WHOLE);
    measure_disc(raster, inner.end, outer.end, y);
    return outer;
}

/* The columns on a row that may lie within reach of an edge. */
static Span near_edge(const Raster *raster, const Edge *edge, double y) {
    Span span = {0, raster->modest ? 0 : raster->width};
    double reach = raster->shape->radius + raster->band;
    double top = MAX(MIN(edge->from_y, edge->to_y), y - reach), bottom = MIN(MAX(edge->from_y, edge->to_y), y + reach);
    if (!raster->modest || top > bottom) return span;
    double one = edge->from_x, other = edge->from_x + edge->run;
    if (fabs(edge->rise) > 1) {
        one = edge->from_x + (top - edge->from_y) * edge->slope;
        other = edge->from_x + (bottom - edge->from_y) * edge->slope;
    }
    return span_between(raster, MIN(one, other) - reach, MAX(one, other) + reach);
}

/* Flips `inside` to the left of an edge, by the even-odd rule. */
static void cross_edge(const Raster *raster, const Edge *edge, Span span, double y) {
    int low = span.first, high = span.end;
    while (low < high) {
        int middle = (low + high) / 2;
        if (is_left_of(edge, center_of(raster, middle), y)) low = middle + 1;
        else high = middle;
    }
    uint8_t *inside = raster->inside;
    for (int i = span.first; i < low; i++) inside[i] ^= 1;
}

static void cover_polygon_row(const Raster *raster, Span span, double y) {
    const Outline *shape = raster->shape;
    Edge *edges_end = raster->edges + raster->edge_count;
    double *nearest = raster->nearest;
    uint16_t *weights = raster->weights, deep_inside = shape->stroke_width ? 0 : WHOLE;
    uint8_t *inside = raster->inside;
    memset(inside, 0, raster->width);
    for (Edge *edge = raster->edges; edge < edges_end; edge++) {
        if (shape->corners > 2 && crosses(edge, y)) cross_edge(raster, edge, span, y);
        edge->near = near_edge(raster, edge, y);
        for (int i = edge->near.first; i < edge->near.end; i++) {
            double x = center_of(raster, i);
            nearest[i] = nearer(nearest[i], edge, share_along(edge, x, y), x, y);
        }
    }
    for (int i = span.first; i < span.end; i++) weights[i] = inside[i] * deep_inside;
    for (const Edge *edge = raster->edges; edge < edges_end; edge++)
        for (int i = edge->near.first; i < edge->near.end; i++) {
            if (nearest[i] == INFINITY) continue;
            weights[i] = weight_at(shape, inside[i] ? -sqrt(nearest[i]) : sqrt(nearest[i]));
            nearest[i] = INFINITY;
        }
}

/* Sets the raster's weights within the span that it returns. The rest of the row is not covered. */
static Span cover_row(const Raster *raster, double row) {
    const Outline *shape = raster->shape;
    double y = row + 0.5 - 2 * shape->nudge;
    Span whole = {0, raster->width}, span = {0, 0};
    if (!raster->modest) {
        span = whole;
        cover_polygon_row(raster, span, y);
    } else if (raster->low_y <= y && y <= raster->high_y) {
        if (shape->corners == 1) span = cover_disc_row(raster, y);
        else {
            span = span_between(raster, raster->low_x, raster->high_x);
            cover_polygon_row(raster, span, y);
        }
    }
    if (!shape->inverted) return span;
    set_weights(raster->weights, 0, span.first, WHOLE);
    for (int i = span.first; i < span.end; i++) raster->weights[i] = WHOLE - raster->weights[i];
    set_weights(raster->weights, span.end, whole.end, WHOLE);
    return whole;
}

void fx_cover_box(const Grid *weights, int left, int top, const Outline *shape, void *scratch) {
    Raster raster = start_raster(shape, left, weights->width, scratch);
    for (int y = 0; y < weights->height; y++) {
        uint16_t *row = ROW(uint16_t, weights, 0, y);
        Span span = cover_row(&raster, (double)top + y);
        set_weights(row, 0, weights->width, 0);
        for (int i = span.first; i < span.end; i++) row[i] = raster.weights[i];
    }
}

INLINE Grid row_of(void *data, int width) {
    Grid row = {data, 1, 1, width, 0, 0};
    return row;
}

void fx_fill_shape(const Grid *image, const Outline *shape, uint32_t color, int opacity, int mode, int gain,
                   void *scratch) {
    Raster raster = start_raster(shape, 0, image->width, scratch);
    for (int i = 0; i < image->width; i++) raster.colors[i] = color | OPAQUE_ALPHA;
    int everywhere = !shape->corners && shape->inverted;
    for (int y = 0; y < image->height; y++) {
        uint32_t *pixels = ROW(uint32_t, image, 0, y);
        if (everywhere && mode == NORMAL && opacity == WHOLE && gain == UNIT_GAIN) {
            memcpy(pixels, raster.colors, image->width * sizeof *pixels);
            continue;
        }
        Span span = cover_row(&raster, y);
        int width = span.end - span.first;
        if (!width) continue;
        Grid target = row_of(pixels + span.first, width), source = row_of(raster.colors, width);
        Grid weights = row_of(raster.weights + span.first, width);
        fx_combine(&target, &source, &weights, opacity, mode, gain, raster.shares);
    }
}

void fx_erase_shape(const Grid *image, const Outline *shape, void *scratch) {
    Raster raster = start_raster(shape, 0, image->width, scratch);
    for (int y = 0; y < image->height; y++) {
        uint32_t *pixels = ROW(uint32_t, image, 0, y);
        Span span = cover_row(&raster, y);
        for (int i = span.first; i < span.end; i++) {
            uint16_t alpha = (uint16_t)(pixels[i] >> 24), kept = WHOLE - raster.weights[i];
            pixels[i] = (pixels[i] & ~OPAQUE_ALPHA) | ((uint32_t)alpha * kept + WHOLE / 2) >> 10 << 24;
        }
    }
}
