/* The extension's functions: each checks its arguments and calls one loop. */
#include "arguments.h"

#include <stdlib.h>
#include <string.h>

#include "loops.h"
#if defined(_MSC_VER) && defined(HAVE_AVX2)
#include <intrin.h>
#elif defined(HAVE_AVX2)
#include <cpuid.h>
#endif

int use_avx2;

static int processor_has_avx2(void) {
#if !defined(HAVE_AVX2)
    return 0;
#elif defined(_MSC_VER)
    int info[4];
    __cpuid(info, 1);
    if (!(info[2] >> 27 & 1) || (_xgetbv(0) & 6) != 6) return 0;
    __cpuidex(info, 7, 0);
    return info[1] >> 5 & 1;
#else
    /* __builtin_cpu_supports would need the compiler's own library, which the build for Windows leaves out. */
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE)) return 0;
    __asm__("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & 6) != 6) return 0; /* The system does not save the wide registers. */
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_AVX2);
#endif
}

static void take_paint(BufferArgs *held, PyObject *tiles, PyObject *colors, PyObject *rows, const Target *target,
                       Paint *paint) {
    Items art = take_items(held, tiles, 1, 0), table = take_items(held, colors, 4, 0);
    Items numbers = take_items(held, rows, 4, 0);
    int by_line = numbers.count != numbers.columns;
    Paint taken = {art.data, art.count / 64, table.data, numbers.data, numbers.columns, by_line ? numbers.columns : 0};
    *paint = taken;
    if (!require(held, numbers.columns && (!by_line || numbers.count == numbers.columns * target->height),
                      "the palette rows must be a 2-D array with one row, or one for each line"))
        return;
    size_t from = target->first * taken.rows_stride, to = by_line ? target->end * taken.rows_stride : numbers.count;
    uint32_t highest = 0;
    for (size_t i = from; i < to; i++) highest = MAX(highest, (uint32_t)taken.palette_rows[i]);
    require(held, highest < MIN(table.count / 256, INT32_MAX), "a palette row lies outside the colours");
}

static PyObject *py_draw_tiles(PyObject *self, PyObject *args) {
    PyObject *image, *priorities, *tiles, *colors, *rows, *cells, *placements, *columns = Py_None;
    int first, end;
    Layer layer;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOii(OOO)OOii(iiiiiiiiiii)|O", &image, &priorities, &first, &end, &tiles, &colors,
                          &rows, &cells, &placements, &layer.left, &layer.right, &layer.solid_zero, &layer.wrap,
                          &layer.edge, &layer.wrap_columns, &layer.wrap_rows, &layer.mosaic, &layer.alpha, &layer.blend,
                          &layer.is_inverse, &layer.marks_levels, &layer.column_origin, &columns))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Target target;
    Paint paint;
    take_target(&held, image, priorities, first, end, &target);
    take_paint(&held, tiles, colors, rows, &target, &paint);
    Items map = take_items(&held, cells, 4, 0), placed = take_items(&held, placements, sizeof(Placement), 0);
    require(&held, map.count && map.columns && map.count <= 1 << 24, "the cells must be a 2-D array of words");
    require(&held, placed.count == 1 || placed.count == (size_t)target.height,
                 "there must be one placement, or one for each line");
    require(&held, layer.left >= 0 && layer.right <= target.width, "the columns lie outside the image");
    layer.column_scrolls = NULL;
    if (columns != Py_None) {
        Items scrolls = take_items(&held, columns, 8, 0);
        layer.column_scrolls = scrolls.data;
        layer.column_count = scrolls.columns;
        layer.column_stride = scrolls.count == scrolls.columns ? 0 : scrolls.columns;
        require(&held, scrolls.count && scrolls.columns && scrolls.columns <= MAX_SIDE,
                "the column scrolls must be a 2-D array");
        require(&held, !layer.column_stride || scrolls.count == scrolls.columns * target.height,
                "there must be one row of column scrolls, or one for each line");
    }
    if (require(&held,
                     (unsigned)layer.wrap_columns <= 65535 && (unsigned)layer.wrap_rows <= 65535 &&
                         (unsigned)layer.alpha <= 255,
                     "a layer setting is out of range")) {
        layer.cells = map.data;
        layer.columns = (int)map.columns;
        layer.rows = (int)(map.count / map.columns);
        layer.placements = placed.data;
        layer.placement_stride = placed.count != 1;
        if (layer.left < layer.right && !draw_tiles(&target, &paint, &layer)) out_of_memory(&held);
    }
    return release_buffers(&held, NULL);
}

/* Reads just the sheets that the plane uses. Their pixels are `bytes`, which the tuple keeps alive. */
static Sheet *take_sheets(BufferArgs *held, PyObject *store, Plane *plane) {
    plane->sheet_count = PyTuple_Size(store);
    Sheet *sheets = calloc(plane->sheet_count + 1, sizeof(Sheet));
    if (!sheets) return out_of_memory(held);
    for (size_t i = 0; i < plane->count && !held->failed; i++) {
        size_t source = plane->entries[i].source;
        if (!source || source >= plane->sheet_count || sheets[source].pixels) continue;
        PyObject *item = PyTuple_GetItem(store, source), *pixels;
        Sheet *sheet = sheets + source;
        if (item == Py_None || !require(held, PyTuple_Check(item), "a sheet must be a tuple")) continue;
        if (!PyArg_ParseTuple(item, "Siii", &pixels, &sheet->width, &sheet->height, &sheet->hole)) held->failed = 1;
        else if (require(held,
                              sheet->width > 0 && sheet->height > 0 && !((sheet->width | sheet->height) & 7) &&
                                  (uint64_t)PyBytes_Size(pixels) ==
                                      (uint64_t)sheet->width * sheet->height * (sheet->hole == DIRECT_COLOR ? 4 : 1),
                              "a sheet's size does not match its pixels"))
            sheet->pixels = (const uint8_t *)PyBytes_AsString(pixels);
    }
    return sheets;
}

static PyObject *py_draw_sprites(PyObject *self, PyObject *args) {
    PyObject *image, *priorities, *tiles, *colors, *rows, *oam, *store, *placement, *clips;
    int first, end;
    Plane plane;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOii(OOO)OO!OO(iiiiii)", &image, &priorities, &first, &end, &tiles, &colors, &rows,
                          &oam, &PyTuple_Type, &store, &placement, &clips, &plane.number, &plane.alpha,
                          &plane.first_palette, &plane.palettes, &plane.tile_order, &plane.left))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Target target;
    Paint paint;
    take_target(&held, image, priorities, first, end, &target);
    take_paint(&held, tiles, colors, rows, &target, &paint);
    Items entries = take_items(&held, oam, sizeof(Entry), 0),
          placed = take_items(&held, placement, sizeof(Placement), 0);
    plane.entries = entries.data;
    plane.count = entries.count;
    plane.placement = placed.data;
    plane.clips = NULL;
    if (clips != Py_None) {
        Items limits = take_items(&held, clips, 4, 0);
        require(&held, limits.count == entries.count * target.height, "the clips must be [entry, line]");
        plane.clips = limits.data;
    }
    require(&held, placed.count == 1, "a plane has one placement");
    if (!require(&held,
                      (unsigned)plane.alpha <= 255 && plane.first_palette >= 0 && plane.palettes > 0 &&
                          (size_t)plane.first_palette + plane.palettes <= paint.palette_count,
                      "a plane setting is out of range"))
        return release_buffers(&held, NULL);
    Sheet *sheets = take_sheets(&held, store, &plane);
    size_t band_bytes = (size_t)(end - first) * target.width * 4;
    uint32_t *under = NULL;
    if (target.priorities && !held.failed) {
        if ((under = malloc(band_bytes + 1))) memcpy(under, target.pixels + (size_t)first * target.width, band_bytes);
        else out_of_memory(&held);
    }
    plane.sheets = sheets;
    plane.under = under;
    if (!held.failed && !draw_sprites_on_two_cores(&target, &paint, &plane)) out_of_memory(&held);
    free(under);
    free(sheets);
    return release_buffers(&held, NULL);
}

static int require_screen_size(BufferArgs *held, int width, int height) {
    return require(held, width > 0 && width <= 2 * MAX_SIDE && height > 0 && height <= MAX_SIDE, "bad screen size");
}

static PyObject *to_bytes(BufferArgs *held, const void *data, size_t size) {
    PyObject *result = PyBytes_FromStringAndSize(data, (Py_ssize_t)size);
    held->failed |= !result;
    return result;
}

static PyObject *py_sprite_boxes(PyObject *self, PyObject *args) {
    PyObject *oam, *planes, *result = NULL;
    int enabled, width, height;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOiii", &oam, &planes, &enabled, &width, &height)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items entries = take_items(&held, oam, sizeof(Entry), 0);
    Items placements = take_items(&held, planes, sizeof(Placement), 0);
    require(&held, placements.count == 16, "there must be a placement for each of the 16 planes");
    if (require_screen_size(&held, width, height)) result = to_bytes(&held, NULL, entries.count * sizeof(Box));
    if (result) {
        Box *boxes = (Box *)PyBytes_AsString(result);
        sprite_boxes(entries.data, entries.count, placements.data, (unsigned)enabled, width, height, boxes);
    }
    return release_buffers(&held, result);
}

static PyObject *py_limit_sprites(PyObject *self, PyObject *args) {
    PyObject *box_table, *result = NULL;
    int width, height;
    Limits limits;
    (void)self;
    if (!PyArg_ParseTuple(args, "Oiiiiipp", &box_table, &width, &height, &limits.first_entry, &limits.sprites,
                          &limits.pixels, &limits.counts_off_side, &limits.drops_earlier))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Items edges = take_items(&held, box_table, sizeof(int32_t), 0);
    size_t count = edges.count / 4;
    require(&held, edges.count % 4 == 0, "a box has four edges");
    require(&held, limits.first_entry >= 0, "the first entry is negative");
    if (require_screen_size(&held, width, height)) {
        int32_t *clips = malloc((count * height + 1) * sizeof(int32_t));
        int lost = clips ? limit_sprites(edges.data, count, &limits, width, height, clips) : -1;
        if (lost < 0) out_of_memory(&held);
        if (lost > 0) result = to_bytes(&held, clips, count * height * sizeof(int32_t));
        free(clips);
    }
    return release_buffers(&held, result);
}

static const void *take_column(BufferArgs *held, PyObject *array, size_t item_size, size_t count) {
    Items column = take_items(held, array, item_size, 0);
    require(held, column.count == count, "an array has the wrong length");
    return column.data;
}

static PyObject *py_mix(PyObject *self, PyObject *args) {
    PyObject *scene, *images, *attributes, *steps, *settings, *curves;
    int first, end;
    Mix mix;
    MixStyle *style = &mix.style;
    (void)self;
    if (!PyArg_ParseTuple(args, "OiiOOOOO(iiiiiii)", &scene, &first, &end, &images, &attributes, &steps, &settings,
                          &curves, &style->black, &style->math, &style->backdrop_takes_math, &style->sub_screen,
                          &style->half, &style->subtract, &style->shadow))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Target target;
    take_target(&held, scene, Py_None, first, end, &target);
    Items pixels = take_items(&held, images, 4, 1), marks = take_items(&held, attributes, 1, 1);
    require(&held, marks.count == pixels.count, "there must be attributes for each pixel");
    mix.images = pixels.data;
    mix.attributes = marks.data;
    mix.settings = take_column(&held, settings, 8, (size_t)target.height * MIX_SETTINGS);
    mix.curves = take_column(&held, curves, 1, sizeof(Curves));
    Items words = take_items(&held, steps, 4, 0);
    require(&held, words.count * 4 % sizeof(MixStep) == 0, "the steps must be rows of eight");
    mix.step_count = words.count * 4 / sizeof(MixStep);
    if (held.failed) return release_buffers(&held, NULL);
    /* The steps are copied, since the caller's table could lie inside the scene that is being written. */
    size_t sources = mix.source_count = pixels.count / ((size_t)target.width * target.height);
    size_t scratch_words = (size_t)target.width * MIX_SCRATCH_LINES + sources * MIX_SCRATCH_PER_SOURCE;
    uint32_t *scratch = malloc((scratch_words + words.count) * 4);
    if (!scratch) return release_buffers(&held, out_of_memory(&held));
    mix.steps = memcpy(scratch + scratch_words, words.data, words.count * 4);
    for (const MixStep *step = mix.steps; step < mix.steps + mix.step_count; step++)
        require(&held, (uint32_t)step->source < sources && (uint32_t)step->alpha <= 255, "a step is out of range");
    if (!held.failed) mix_lines(&target, &mix, scratch);
    free(scratch);
    return release_buffers(&held, NULL);
}

static PyObject *py_fill(PyObject *self, PyObject *args) {
    PyObject *image;
    int first, end;
    unsigned color;
    (void)self;
    if (!PyArg_ParseTuple(args, "OiiI", &image, &first, &end, &color)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Target target;
    take_target(&held, image, Py_None, first, end, &target);
    if (!held.failed)
        loops()->fill(target.pixels + (size_t)first * target.width, (size_t)(end - first) * target.width, color);
    return release_buffers(&held, NULL);
}

static PyObject *py_to_screen(PyObject *self, PyObject *args) {
    PyObject *image, *screen;
    int first, end;
    unsigned char brightness;
    (void)self;
    if (!PyArg_ParseTuple(args, "OOiib", &image, &screen, &first, &end, &brightness)) return NULL;
    BufferArgs held;
    hold_nothing(&held);
    Target target;
    take_target(&held, image, Py_None, first, end, &target);
    Items bytes = take_items(&held, screen, 1, 1);
    size_t start = (size_t)first * target.width;
    if (require(&held, bytes.count == (size_t)target.width * target.height * 3, "the screen's size differs"))
        loops()->to_screen(target.pixels + start, (uint8_t *)bytes.data + start * 3,
                           (size_t)(end - first) * target.width, brightness);
    return release_buffers(&held, NULL);
}

static PyObject *py_pack_batch(PyObject *self, PyObject *args) {
    PyObject *entry, *wanted, *x, *y, *tile, *flip_x, *alpha, *generation, *turns, *result = NULL;
    (void)self;
    if (!PyArg_ParseTuple(args, "OO(OOOOOO)O", &entry, &wanted, &x, &y, &tile, &flip_x, &alpha, &generation, &turns))
        return NULL;
    BufferArgs held;
    hold_nothing(&held);
    const Entry *model = take_column(&held, entry, sizeof(Entry), 1);
    Items order = take_items(&held, wanted, 8, 0), xs = take_items(&held, x, 8, 0);
    Batch batch = {.x = xs.data};
    batch.y = take_column(&held, y, 8, xs.count);
    batch.tile = take_column(&held, tile, 8, xs.count);
    batch.flip_x = take_column(&held, flip_x, 1, xs.count);
    batch.alpha = take_column(&held, alpha, 8, xs.count);
    batch.generation = take_column(&held, generation, 8, xs.count);
    if (turns != Py_None) batch.turns = take_column(&held, turns, 8, 2 * order.count);
    int within = 1;
    for (size_t i = 0; i < order.count; i++) within &= ((const uint64_t *)order.data)[i] < xs.count;
    if (require(&held, within, "an element lies outside the batch"))
        result = to_bytes(&held, NULL, order.count * sizeof(Entry));
    if (result && !pack_batch(model, &batch, order.data, order.count, (Entry *)PyBytes_AsString(result)))
        Py_CLEAR(result);
    return release_buffers(&held, result);
}

static PyObject *py_allow_avx2(PyObject *self, PyObject *allowed) {
    (void)self;
    use_avx2 = allowed == Py_True && processor_has_avx2();
    return PyBool_FromLong(use_avx2);
}

static PyObject *py_entry_layout(PyObject *self, PyObject *unused) {
    (void)self, (void)unused;
#define FORMAT(name, offset) "si"
#define NAME_AND_OFFSET(name, offset) , #name, offset
    return Py_BuildValue("i{" ENTRY_FIELDS(FORMAT) "}", (int)sizeof(Entry) ENTRY_FIELDS(NAME_AND_OFFSET));
}

static PyMethodDef methods[] = {
    {"entry_layout", py_entry_layout, METH_NOARGS, "The size of an OAM entry, and each field's offset."},
    {"draw_tiles", py_draw_tiles, METH_VARARGS, NULL},
    {"draw_sprites", py_draw_sprites, METH_VARARGS, NULL},
    {"sprite_boxes", py_sprite_boxes, METH_VARARGS, NULL},
    {"limit_sprites", py_limit_sprites, METH_VARARGS, NULL},
    {"pack_batch", py_pack_batch, METH_VARARGS, NULL},
    {"mix", py_mix, METH_VARARGS, NULL},
    {"fill", py_fill, METH_VARARGS, NULL},
    {"to_screen", py_to_screen, METH_VARARGS, NULL},
    {"allow_avx2", py_allow_avx2, METH_O, "Use AVX2 if allowed and present. Returns whether it is in use."},
    {NULL, NULL, 0, NULL},
};

extern PyMethodDef fx_methods[], sound_methods[];

static struct PyModuleDef module = {
    PyModuleDef_HEAD_INIT,
    "_native",
    "The inner loops of the picture and the sound, in C.",
    0,
    methods,
    NULL,
    NULL,
    NULL,
    NULL,
};

PyMODINIT_FUNC PyInit__native(void) {
    use_avx2 = processor_has_avx2();
    PyObject *created = PyModule_Create(&module);
    if (created && PyModule_AddFunctions(created, fx_methods) < 0) Py_CLEAR(created);
    if (created && PyModule_AddFunctions(created, sound_methods) < 0) Py_CLEAR(created);
    return created;
}
