/* A plane with many turned or large sprites is drawn on two cores, each taking half of the lines. */
#include "arguments.h"

/* Work is counted in plain pixels. With less than this, starting a thread would take much of what it saves. */
#define MIN_PIXELS_TO_SPLIT (1 << 20)
#define TURNED_PIXEL_COST 5
/* Splitting gains nothing for a sprite of this many pixels, since both cores must read every entry. */
#define ENTRY_COST 256
#define ENTRIES_SAMPLED 1024

typedef struct {
    Target target;
    const Paint *paint;
    Plane plane;
    int drawn;
    PyThread_type_lock finished;
} Half;

/* A long table is judged by a sample, since reading all of it would take much of the time that can be saved. */
static int is_worth_sharing(const Plane *plane) {
    size_t stride = plane->count / ENTRIES_SAMPLED + 1;
    int64_t pixels = 0;
    for (size_t i = 0; i < plane->count; i += stride) {
        const Entry *entry = plane->entries + i;
        int cost = is_identity(entry->transform) ? 1 : TURNED_PIXEL_COST;
        if (entry->plane == plane->number) pixels += (int64_t)entry->width * entry->height * cost - ENTRY_COST;
    }
    return pixels >= MIN_PIXELS_TO_SPLIT / (int64_t)stride;
}

/* This touches no Python object, so its thread needs no interpreter. */
static void draw_half(void *job) {
    Half *half = job;
    half->drawn = draw_sprites(&half->target, half->paint, &half->plane);
    PyThread_release_lock(half->finished);
}

int draw_sprites_on_two_cores(const Target *target, const Paint *paint, const Plane *plane) {
    int middle = (target->first + target->end) / 2;
    if (2 * (target->end - target->first) < target->height || !is_worth_sharing(plane))
        return draw_sprites(target, paint, plane);
    Target upper = *target;
    Half lower = {*target, paint, *plane, 0, PyThread_allocate_lock()};
    if (!lower.finished) return 0;
    upper.end = lower.target.first = middle;
    if (plane->under) lower.plane.under += (size_t)(middle - target->first) * target->width;
    PyThread_acquire_lock(lower.finished, WAIT_LOCK);
    int has_thread = PyThread_start_new_thread(draw_half, &lower) != (unsigned long)-1;
    if (!has_thread) draw_half(&lower); /* A browser has no threads. */
    int drawn = draw_sprites(&upper, paint, plane);
    PyThread_acquire_lock(lower.finished, WAIT_LOCK);
    PyThread_release_lock(lower.finished);
    PyThread_free_lock(lower.finished);
    return drawn && lower.drawn;
}
