#include "methods/clustering/series/panel.h"

#include <string.h>

mw_status mw_new_track(mw_run *run, size_t n_series, size_t n_observations, size_t n_covariates,
                       mw_track *track)
{
    MW_NEW(run, track->first, n_series + 1);
    MW_NEW_UNSET(run, track->at, n_observations);
    MW_NEW_UNSET(run, track->values, n_observations);
    MW_NEW_UNSET(run, track->covariates, mw_times(n_observations, n_covariates));
    return MW_OK;
}

size_t mw_longest_series(const mw_series_panel *panel)
{
    size_t longest = 0;
    for (size_t v = 0; v < panel->variables.count; v++)
        for (size_t i = 0; i < panel->labels.count; i++)
            longest = MW_MAX(longest, mw_series_length(&panel->tracks[v], i));
    return longest;
}

static bool are_same_series(const mw_series_panel *panel, size_t a, size_t b)
{
    for (size_t v = 0; v < panel->variables.count; v++) {
        const mw_track *track = &panel->tracks[v];
        const size_t length = mw_series_length(track, a), x = track->first[a], y = track->first[b];
        if (length != mw_series_length(track, b))
            return false;
        for (size_t o = 0; o < length; o++)
            if (track->values[x + o] != track->values[y + o] ||
                track->at[x + o] != track->at[y + o])
                return false;
    }
    return true;
}

mw_status mw_count_distinct_series(mw_run *run, const mw_series_panel *panel, size_t enough,
                                   size_t *count)
{
    size_t *found;
    MW_NEW_UNSET(run, found, enough);
    *count = 0;
    for (size_t i = 0; i < panel->labels.count && *count < enough; i++) {
        bool is_new = mw_series_weight(panel, i) > 0;
        for (size_t f = 0; is_new && f < *count; f++)
            is_new = !are_same_series(panel, i, found[f]);
        if (is_new)
            found[(*count)++] = i;
    }
    return MW_OK;
}

mw_status mw_thin_axis(mw_run *run, const mw_time_axis *axis, size_t most, mw_time_grid *grid)
{
    grid->count = MW_MIN(most, axis->count);
    MW_NEW(run, grid->at, grid->count);
    MW_NEW(run, grid->times, grid->count);
    for (size_t g = 0; g < grid->count; g++) {
        grid->at[g] = (int32_t)(g * (axis->count - 1) / MW_MAX(grid->count - 1, 1));
        grid->times[g] = axis->times[grid->at[g]];
    }
    return MW_OK;
}

void mw_interpolate_series(const mw_series_panel *panel, const mw_track *track, size_t series,
                           const mw_time_grid *grid, double *curve)
{
    const size_t begin = track->first[series], end = track->first[series + 1];
    const double *times = panel->axis.times;
    if (begin == end) {
        memset(curve, 0, grid->count * sizeof *curve);
        return;
    }
    for (size_t g = 0, next = begin; g < grid->count; g++) {
        while (next + 1 < end && times[track->at[next]] < grid->times[g])
            next++;
        const double ahead = times[track->at[next]] - grid->times[g];
        curve[g] = track->values[next];
        if (next > begin && ahead > 0)
            curve[g] += (track->values[next - 1] - track->values[next]) * ahead /
                        (times[track->at[next]] - times[track->at[next - 1]]);
    }
}
