/* Arrays of sprite fields as OAM entries. The definition is numpy/batch.py. */
#include <math.h>
#include <string.h>

#include "kernels.h"

INLINE int32_t rounded(double value) {
    value = MIN(MAX(value, -FAR), FAR) + 0.5;
    return (int32_t)value - (value < (double)(int32_t)value);
}

/* Returns 0 if some value is not finite, or some tile is negative. */
int pack_batch(const Entry *model, const Batch *batch, const int64_t *order, size_t count, Entry *entries) {
    for (size_t i = 0; i < count; i++) {
        int64_t element = order[i];
        double x = batch->x[element], y = batch->y[element], alpha = batch->alpha[element];
        if (!isfinite(x) || !isfinite(y) || !isfinite(alpha) || batch->tile[element] < 0) return 0;
        Entry *entry = memcpy(entries + i, model, sizeof(Entry));
        entry->x = rounded(x);
        entry->y = rounded(y);
        entry->tile = (uint32_t)MIN(batch->tile[element], UINT32_MAX);
        entry->flip_x = batch->flip_x[element] != 0;
        entry->alpha = (uint8_t)(MIN(MAX(alpha, 0), 1) * 255 + 0.5);
        entry->tag = model->tag | (batch->generation[element] & 0xFFFF) << 24 | element;
        if (!batch->turns) continue;
        double cosine = batch->turns[i], sine = batch->turns[count + i];
        entry->transform[0] = entry->transform[4] = cosine;
        entry->transform[1] = -sine;
        entry->transform[3] = sine;
    }
    return 1;
}
