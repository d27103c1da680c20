/* The times at which series were observed, and reading them from labels. */
#pragma once

#include "core/run.h"

typedef struct mw_time_axis {
    const char *name;
    size_t count;
    const double *times; /* rising; dates are days since 1970, and months are years */
    const char **dates;  /* NULL unless they are dates */
} mw_time_axis;

/* Reads labels that are all numbers, or all dates, or all like age_1.5, m1993_07, 2020Q1 or 12:30
 * with one wording. `*position` gives each label's place on the axis. If one cannot be read, it is
 * `*unread`, and the labels count as the times 1, 2, 3 and so on; otherwise `*unread` is NULL. */
mw_status mw_read_times(mw_run *run, mw_labels labels, mw_time_axis *axis, int32_t **position,
                        const char **unread);

/* The length of the wording before a label's first digit, without a last hyphen. */
size_t mw_stem_length(const char *label);

/* Where `time` is on the axis, or MW_MISSING_CODE. */
int32_t mw_find_time(const mw_time_axis *axis, double time);

/* From 0 at the first time to 1 at the last. */
static inline double mw_share_of_span(const mw_time_axis *axis, double time)
{
    const double span = axis->times[axis->count - 1] - axis->times[0];
    return span > 0 ? (time - axis->times[0]) / span : 0;
}

/* The span and one mean step more: the time after which an evenly sampled cycle repeats. */
static inline double mw_whole_cycle(const mw_time_axis *axis)
{
    const double span = axis->times[axis->count - 1] - axis->times[0];
    return span > 0 ? span + span / (double)(axis->count - 1) : 1;
}
