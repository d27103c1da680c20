/* Naming an array's modes, walking along them, and picking their levels. */
#pragma once

#include "core/tensor.h"

/* A set of modes has bit n set for mode n. */
static inline bool mw_has_mode(unsigned modes, int mode)
{
    return (modes >> mode) & 1U;
}

static inline unsigned mw_all_modes(int n_modes)
{
    return (1U << n_modes) - 1;
}

/* The product of extent[begin] to extent[end - 1]. */
static inline size_t mw_count_cells(const size_t *extent, int begin, int end)
{
    size_t count = 1;
    for (int n = begin; n < end; n++)
        count *= extent[n];
    return count;
}

/* A row-major array seen from one mode, as before x extent x after. */
typedef struct mw_around {
    size_t before, extent, after;
} mw_around;

static inline mw_around mw_around_mode(int n_modes, const size_t *extent, int mode)
{
    return (mw_around){mw_count_cells(extent, 0, mode), extent[mode],
                       mw_count_cells(extent, mode + 1, n_modes)};
}

/* Steps `index` to the next cell in row-major order; false after the last. */
static inline bool mw_next_cell(int n_modes, const size_t *extent, size_t *index)
{
    for (int n = n_modes - 1; n >= 0; n--) {
        if (++index[n] < extent[n])
            return true;
        index[n] = 0;
    }
    return false;
}

/* The mode of that name in any letter case, or -1. */
int mw_mode_named(const mw_tensor *tensor, const char *name);

/* The mode that `--option text` means, by name or by number from 1. */
mw_status mw_find_mode(mw_run *run, const mw_tensor *tensor, const char *option, const char *text,
                       int *mode);

/* The same for a list, which may be NULL or "all". */
mw_status mw_find_modes(mw_run *run, const mw_tensor *tensor, const char *option, const char *list,
                        unsigned *modes);

/* "sample and emission". */
mw_status mw_modes_in_words(mw_run *run, const mw_tensor *tensor, unsigned modes,
                            const char **text);

/* As mw_match_labels, but 250.0 also matches 250. */
mw_status mw_match_levels(mw_run *run, mw_labels labels, mw_labels known, int32_t **positions);

/* The level that results list at `position`. */
static inline size_t mw_level_written_at(const mw_mode *mode, size_t position)
{
    return mode->write_order ? (size_t)mode->write_order[position] : position;
}

/* Where each level of a new array's mode lies in an old one: an offset in elements, or
 * MW_NO_OFFSET. Sums of these address the old cells, so they drop, reorder and repeat at will. */
typedef struct mw_level_offsets {
    int n_modes;
    size_t extent[MW_MAX_MODES];
    size_t *offset[MW_MAX_MODES];
} mw_level_offsets;

#define MW_NO_OFFSET (SIZE_MAX / 16)

/* Appends a mode whose level i lies at positions[i] * stride, or without `positions` at i * stride.
 */
mw_status mw_add_level_offsets(mw_run *run, mw_level_offsets *offsets, size_t extent,
                               const int32_t *positions, size_t stride);

/* The offset of a cell, by its first `n_modes` indices; MW_NO_OFFSET or more if it has none. */
static inline size_t mw_cell_offset(const mw_level_offsets *offsets, int n_modes,
                                    const size_t *index)
{
    size_t sum = 0;
    for (int n = 0; n < n_modes; n++)
        sum += offsets->offset[n][index[n]];
    return sum;
}

/* Fills the new array; cells without an offset become NaN. It may overlay the old one if levels are
 * only dropped. */
void mw_gather_cells(const mw_level_offsets *offsets, const double *from, double *to);
