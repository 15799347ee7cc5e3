/* Levels, masking windows, colour math, shadow and highlight. The definition is numpy/mix.py. */
#include "fx.h"
#include "loops.h"

#define EVERYWHERE 15

enum { IN_SHADOW, IN_LIGHT };

/* One line's work. Each array has an item for each column, and all are words so that loops use vectors. */
typedef struct {
    uint32_t *main, *sub, *chosen, *regions, *front, *on_sub, *lit;
    int width;
} Line;

INLINE uint32_t all_bits_if(int condition) { return 0u - (uint32_t)condition; }

INLINE void start_line(const Line *line, const int64_t *settings, const MixStyle *style) {
    int edges[4], width = line->width;
    for (int i = 0; i < 4; i++) edges[i] = (int)MIN(MAX(settings[i], -1), width);
    uint32_t *RESTRICT regions = line->regions, *RESTRICT sub = line->sub, *RESTRICT front = line->front;
    uint32_t fixed = (uint32_t)settings[4], backdrop = style->backdrop_takes_math ? 0 : NO_MATH;
    for (int x = 0; x < width; x++) {
        uint32_t region = (x >= edges[0]) & (x <= edges[1]) ? 2 : 1;
        regions[x] = (x >= edges[2]) & (x <= edges[3]) ? region << 2 : region;
        sub[x] = fixed;
        front[x] = backdrop;
    }
    memset(line->on_sub, 0, width * sizeof *line->on_sub);
    memset(line->lit, 0, width * sizeof *line->lit);
}

/* Lays a step's pixels on one screen. Where it has one, `noted` gets its attributes with `note` added. */
INLINE void lay(const Line *line, const MixStep *step, const uint32_t *RESTRICT image, const uint8_t *RESTRICT marks,
                uint32_t area, uint32_t *screen, uint32_t *RESTRICT noted, uint32_t note, int notes_operators) {
    const uint32_t *RESTRICT regions = line->regions;
    uint32_t *RESTRICT chosen = line->chosen;
    uint32_t level_bits = step->level < 0 ? 0 : LEVEL_BITS, level = MAX(step->level, 0);
    uint32_t any = 0, translucent = 0;
    int width = line->width;
    for (int x = 0; x < width; x++) {
        uint32_t mark = marks[x], color = image[x];
        uint32_t here = all_bits_if((color >> 24 != 0) & ((mark & level_bits) == level) & ((regions[x] & area) != 0));
        uint32_t drawn = here & all_bits_if((mark & LIGHT_BITS) < HIGHLIGHTS);
        noted[x] ^= (noted[x] ^ (mark | note)) & (notes_operators ? here : drawn);
        chosen[x] = color & drawn;
        any |= drawn;
        translucent |= translucency(color & drawn);
    }
    Patch onto = {screen, 0, width, 1};
    if (any) blit(onto, chosen, 0, translucent >> 24, step->alpha, step->blend);
}

/* The same for opaque pixels that no window cuts, when nothing needs to know what is in front. */
INLINE void lay_plainly(const Line *line, const MixStep *step, const uint32_t *RESTRICT image,
                        const uint8_t *RESTRICT marks) {
    uint32_t *RESTRICT screen = line->main;
    uint32_t level_bits = step->level < 0 ? 0 : LEVEL_BITS, level = MAX(step->level, 0);
    int width = line->width;
    for (int x = 0; x < width; x++)
        screen[x] ^= (screen[x] ^ image[x]) & all_bits_if((image[x] >> 31) & ((marks[x] & level_bits) == level));
}

/* What one line of a source holds. Most lines lack most levels, and those steps are skipped. */
typedef struct {
    uint32_t pixels, translucent, marks;
} Survey;

INLINE Survey survey_line(const uint32_t *RESTRICT image, const uint8_t *RESTRICT marks, int width) {
    uint32_t pixels = 0, translucent = 0;
    uint8_t all_marks = 0;
    for (int x = 0; x < width; x++) {
        pixels |= image[x];
        translucent |= translucency(image[x]);
    }
    for (int x = 0; x < width; x++) all_marks |= marks[x];
    Survey survey = {pixels, translucent >> 24, all_marks};
    return survey;
}

INLINE void note_lit_cells(const Line *line, const uint8_t *RESTRICT marks, uint32_t area) {
    uint32_t *RESTRICT lit = line->lit;
    const uint32_t *RESTRICT regions = line->regions;
    int width = line->width;
    for (int x = 0; x < width; x++) lit[x] |= ((marks[x] & LEVEL_BITS) != 0) & ((regions[x] & area) != 0);
}

INLINE void do_color_math(const Line *line, const Curves *curves, const MixStyle style) {
    /* Neighbours are often alike, so the last result is kept. */
    uint32_t last_own = 0, last_other = 0, result = 0;
    int last_halved = -1;
    for (int x = 0; x < line->width; x++) {
        int black = (line->regions[x] & style.black) != 0;
        if (black) line->main[x] = OPAQUE_ALPHA;
        if (!(line->regions[x] & style.math) || line->front[x] & NO_MATH) continue;
        int halved = style.half && !black && (line->on_sub[x] || !style.sub_screen);
        uint32_t own = line->main[x], other = line->sub[x];
        if (own != last_own || other != last_other || halved != last_halved) {
            result = own & OPAQUE_ALPHA;
            for (int shift = 0; shift < 24; shift += 8) {
                int first = curves->step_of[own >> shift & 255], second = curves->step_of[other >> shift & 255];
                int total = (style.subtract ? MAX(first - second, 0) : first + second) >> halved;
                result |= (uint32_t)curves->level_of[MIN(total, 255)] << shift;
            }
            last_own = own;
            last_other = other;
            last_halved = halved;
        }
        line->main[x] = result;
    }
}

INLINE void apply_light(const Line *line, const Curves *curves) {
    const uint32_t *RESTRICT front = line->front, *RESTRICT lit = line->lit;
    uint32_t *RESTRICT lights = line->chosen, *RESTRICT screen = line->main;
    uint32_t changes = 0;
    int width = line->width;
    for (int x = 0; x < width; x++) {
        uint32_t kind = front[x] & LIGHT_BITS;
        lights[x] = kind == KEEPS_LIGHT ? IN_LIGHT : kind == SHADOWS ? IN_SHADOW : lit[x] + (kind == HIGHLIGHTS);
        changes |= lights[x] ^ IN_LIGHT;
    }
    for (int x = 0; changes && x < width; x++) {
        if (lights[x] == IN_LIGHT) continue;
        const uint8_t *curve = lights[x] == IN_SHADOW ? curves->shadowed : curves->highlighted;
        uint32_t color = screen[x];
        screen[x] =
            (color & OPAQUE_ALPHA) | curve[color & 255] | curve[color >> 8 & 255] << 8 | curve[color >> 16 & 255] << 16;
    }
}

INLINE void mix_lines_loop(const Target *target, const Mix *mix, uint32_t *scratch) {
    size_t width = target->width;
    Line line = {.sub = scratch,
                 .chosen = scratch + width,
                 .regions = scratch + 2 * width,
                 .front = scratch + 3 * width,
                 .on_sub = scratch + 4 * width,
                 .lit = scratch + 5 * width,
                 .width = target->width};
    Survey *surveys = (Survey *)(scratch + MIX_SCRATCH_LINES * width);
    size_t source_size = width * target->height;
    int combines = mix->style.black || mix->style.math || mix->style.shadow;
    for (int y = target->first; y < target->end; y++) {
        uint32_t *images = mix->images + y * width;
        uint8_t *attributes = mix->attributes + y * width;
        for (size_t source = 0; source < mix->source_count; source++)
            surveys[source] = survey_line(images + source * source_size, attributes + source * source_size, line.width);
        line.main = target->pixels + y * width;
        int has_started = combines;
        if (combines) start_line(&line, mix->settings + y * MIX_SETTINGS, &mix->style);
        for (const MixStep *step = mix->steps; step < mix->steps + mix->step_count; step++) {
            const uint32_t *image = images + step->source * source_size;
            const uint8_t *marks = attributes + step->source * source_size;
            Survey survey = surveys[step->source];
            if (mix->style.shadow && !step->is_plane && survey.marks) note_lit_cells(&line, marks, step->main);
            if (!survey.pixels || (step->level > 0 && (survey.marks & step->level) != (uint32_t)step->level)) continue;
            int is_opaque = !survey.translucent && step->alpha == 255 && step->blend == NORMAL;
            if (!combines && is_opaque && step->main == EVERYWHERE && !(survey.marks & HIGHLIGHTS)) {
                lay_plainly(&line, step, image, marks);
                continue;
            }
            if (!has_started) start_line(&line, mix->settings + y * MIX_SETTINGS, &mix->style);
            has_started = 1;
            uint32_t note = step->takes_math ? 0 : NO_MATH;
            if (step->main) lay(&line, step, image, marks, step->main, line.main, line.front, note, 1);
            if (step->sub) lay(&line, step, image, marks, step->sub, line.sub, line.on_sub, 1, 0);
        }
        if (mix->style.black || mix->style.math) do_color_math(&line, mix->curves, mix->style);
        if (mix->style.shadow) apply_light(&line, mix->curves);
        for (size_t source = 0; source < mix->source_count; source++) {
            if (surveys[source].pixels) memset(images + source * source_size, 0, width * sizeof *images);
            if (surveys[source].marks) memset(attributes + source * source_size, 0, width);
        }
    }
}

DISPATCH(mix_lines, (const Target *target, const Mix *mix, uint32_t *scratch), (target, mix, scratch))
