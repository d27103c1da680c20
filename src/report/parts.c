/* A part of the model, thinned to every `step`th index of each mode. */
#include "report/reduce.h"

#include <glib.h>

enum { MOST_LABELS = 20000 };

typedef struct thinning {
    size_t step[MW_MAX_MODES], extent[MW_MAX_MODES];
    size_t count;
} thinning;

static thinning thin(const mw_part *part, size_t allowance)
{
    thinning kept = {0};
    for (int n = 0; n < part->n_modes; n++)
        kept.step[n] = 1;
    for (;;) {
        int longest = 0;
        kept.count = 1;
        for (int n = 0; n < part->n_modes; n++) {
            kept.extent[n] = (part->extent[n] + kept.step[n] - 1) / kept.step[n];
            kept.count *= kept.extent[n];
            if (kept.extent[n] > kept.extent[longest])
                longest = n;
        }
        if (kept.count <= allowance)
            return kept;
        kept.step[longest]++;
    }
}

/* Where the `i`th kept value lies in the whole part. */
static size_t offset_of(const mw_part *part, const thinning *kept, size_t i)
{
    size_t offset = 0;
    size_t stride = 1;
    for (int n = part->n_modes - 1; n >= 0; n--) {
        offset += i % kept->extent[n] * kept->step[n] * stride;
        i /= kept->extent[n];
        stride *= part->extent[n];
    }
    return offset;
}

static double number_at(const mw_part *part, size_t offset)
{
    switch (part->type) {
    case MW_FLOATS:
        return ((const float *)part->values)[offset];
    case MW_INT32S:
        return ((const int32_t *)part->values)[offset];
    case MW_BYTES:
        return ((const uint8_t *)part->values)[offset];
    default:
        return ((const double *)part->values)[offset];
    }
}

static json_t *kept_numbers(const mw_part *part, const thinning *kept)
{
    g_autofree double *values = g_new(double, kept->count);
    for (size_t i = 0; i < kept->count; i++)
        values[i] = number_at(part, offset_of(part, kept, i));
    return mw_report_numbers(values, kept->count);
}

static json_t *kept_labels(const mw_part *part, const thinning *kept)
{
    const char *const *text = part->values;
    json_t *labels = json_array();
    for (size_t i = 0; i < kept->count; i++)
        labels = mw_report_append(labels, mw_report_cell(text[offset_of(part, kept, i)]));
    return labels;
}

static json_t *sizes(const size_t *values, int count)
{
    json_t *array = json_array();
    for (int n = 0; n < count; n++)
        array = mw_report_append(array, json_integer((json_int_t)values[n]));
    return array;
}

json_t *mw_report_part(const mw_part *part, size_t allowance)
{
    const bool is_text = part->type == MW_LABELS;
    const thinning kept = thin(part, is_text ? MOST_LABELS : allowance);
    return json_pack("{ss so so so}", "name", part->name, "fullShape",
                     sizes(part->extent, part->n_modes), "steps", sizes(kept.step, part->n_modes),
                     is_text ? "labels" : "values",
                     is_text ? kept_labels(part, &kept) : kept_numbers(part, &kept));
}
