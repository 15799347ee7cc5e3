/* Adding sprites' halos to an image. The definition is `add_halos` in numpy/fx.py.
 *
 * Halos that cannot reach each other are blurred apart, which gives the same light and spares the dark between them.
 */
#include "fx.h"

INLINE int is_empty(Bounds box) { return box.right <= box.left || box.bottom <= box.top; }

INLINE Bounds common_part(Bounds a, Bounds b) {
    Bounds part = {MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom)};
    return part;
}

/* The part of the image that gives off a halo's light. */
static Bounds lit_part(const PlacedLight *halo, const Grid *image) {
    Bounds whole = {halo->left, halo->top, halo->left + halo->light.width, halo->top + halo->light.height};
    Bounds lines = {0, MAX(halo->first, 0), image->width, MIN(halo->end, image->height)};
    return common_part(whole, lines);
}

/* Adds a box to clusters that do not overlap, merging all that it meets. Returns their new number. */
static size_t add_to_clusters(Bounds *clusters, size_t count, Bounds box) {
    for (size_t i = 0; i < count;) {
        Bounds other = clusters[i++];
        if (is_empty(common_part(box, other))) continue;
        Bounds both = {MIN(box.left, other.left), MIN(box.top, other.top), MAX(box.right, other.right),
                       MAX(box.bottom, other.bottom)};
        box = both;
        clusters[i - 1] = clusters[--count];
        i = 0;
    }
    clusters[count] = box;
    return count + 1;
}

size_t fx_cluster_halos(Bounds *clusters, const Grid *image, const PlacedLight *halos, size_t count, int reach) {
    Bounds screen = {0, 0, image->width, image->height};
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        Bounds lit = lit_part(halos + i, image);
        Bounds reached = {lit.left - reach, lit.top - reach, lit.right + reach, lit.bottom + reach};
        if (!is_empty(lit)) found = add_to_clusters(clusters, found, common_part(reached, screen));
    }
    return found;
}

static void gather(const Grid *total, Bounds cluster, const PlacedLight *halo, Bounds lit) {
    int width = lit.right - lit.left, opacity = halo->opacity;
    for (int plane = 0; plane < total->planes; plane++)
        for (int y = lit.top; y < lit.bottom; y++) {
            int32_t *sums = ROW(int32_t, total, plane, y - cluster.top) + (lit.left - cluster.left);
            const int32_t *light = ROW(int32_t, &halo->light, plane, y - halo->top) + (lit.left - halo->left);
            if (opacity == WHOLE)
                for (int x = 0; x < width; x++) sums[x] += light[x];
            else
                for (int x = 0; x < width; x++) sums[x] += (light[x] * opacity + WHOLE / 2) >> 10;
        }
}

void fx_add_cluster(const Grid *image, Bounds cluster, const PlacedLight *halos, size_t count, const Grid *total,
                    const Kernel *kernel, int alpha_rule, uint32_t *scratch) {
    static const int gains[4] = {UNIT_GAIN, UNIT_GAIN, UNIT_GAIN, UNIT_GAIN};
    memset(total->data, 0, total->planes * total->plane_stride);
    for (size_t i = 0; i < count; i++) {
        Bounds lit = common_part(lit_part(halos + i, image), cluster);
        if (!is_empty(lit)) gather(total, cluster, halos + i, lit);
    }
    fx_blur(total, kernel, scratch);
    Grid part = {(char *)(ROW(uint32_t, image, 0, cluster.top) + cluster.left), 1, total->height, total->width, 0,
                 image->row_stride};
    fx_add_light(&part, total, gains, alpha_rule);
}
