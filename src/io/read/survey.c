#include "io/read/survey.h"

#include <math.h>
#include <string.h>

mw_status mw_profile_columns(mw_survey *s)
{
    const mw_sample *sample = s->sample;
    MW_NEW(sample->run, s->columns, sample->width);
    for (size_t c = 0; c < sample->width; c++) {
        mw_column_profile profile = {.is_whole = true, .least = INFINITY, .most = -INFINITY};
        size_t n_holding[MW_CONTENT_WORD + 1] = {0};
        for (size_t r = sample->n_rows / 2; r < sample->n_rows; r++) {
            const mw_sample_cell cell = mw_sample_at(sample, r, c);
            n_holding[cell.content]++;
            if (cell.content != MW_CONTENT_NUMBER)
                continue;
            profile.is_whole &= cell.number == floor(cell.number);
            profile.least = fmin(profile.least, cell.number);
            profile.most = fmax(profile.most, cell.number);
        }
        profile.is_numeric = n_holding[MW_CONTENT_NUMBER] > n_holding[MW_CONTENT_WORD];
        s->columns[c] = profile;
        s->n_numeric += profile.is_numeric;
    }
    const size_t n_fields = s->separator ? sample->rows[sample->n_rows - 1].row.count : SIZE_MAX;
    for (size_t r = 0; r < sample->n_rows; r++)
        s->n_filled = MW_MAX(s->n_filled,
                             MW_MIN(sample->rows[r].n_filled,
                                    MW_MAX(n_fields, sample->rows[sample->n_rows / 2].n_filled)));
    return MW_OK;
}

typedef struct sequence {
    size_t count, n_unusual;
    bool is_monotone, is_even, is_whole, counts_up;
} sequence;

/* The row's numbers from column `from` on, and how many are unlike those of their columns. */
static sequence follow_numbers(const mw_survey *s, size_t row, size_t from)
{
    sequence found = {.is_monotone = true, .is_even = true, .is_whole = true, .counts_up = true};
    double previous = 0, first_step = 0;
    for (size_t c = from; c < s->sample->rows[row].extent; c++) {
        const mw_sample_cell cell = mw_sample_at(s->sample, row, c);
        if (cell.content != MW_CONTENT_NUMBER)
            continue;
        const mw_column_profile *column = &s->columns[c];
        const double step = cell.number - previous, range = column->most - column->least;
        const bool is_whole = cell.number == floor(cell.number);
        if (found.count == 1)
            first_step = step;
        if (found.count++ > 0) {
            found.is_monotone &= step * first_step > 0;
            found.is_even &= step != 0 && fabs(step - first_step) <= 1e-6 * fabs(step);
            found.counts_up &= step == 1;
        } else {
            found.counts_up = cell.number == 0 || cell.number == 1;
        }
        found.is_whole &= is_whole;
        found.n_unusual += (is_whole && !column->is_whole) ||
                           cell.number > column->most + 2 * range ||
                           cell.number < column->least - 2 * range;
        previous = cell.number;
    }
    return found;
}

/* As in a square matrix, whose columns are named like its rows. */
static bool repeats_row_labels(const mw_sample *sample, size_t row)
{
    size_t n_same = 0;
    for (size_t i = 1; row + i < sample->n_rows && sample->left + i < sample->width; i++, n_same++)
        if (strcmp(mw_sample_at(sample, row, sample->left + i).text,
                   mw_sample_at(sample, row + i, sample->left).text) != 0)
            return false;
    return n_same >= 2;
}

static bool have_one_stem(const char *a, const char *b)
{
    const size_t length = strcspn(a, "0123456789");
    return strcmp(a, b) == 0 || (a[length] && strncmp(a, b, length) == 0);
}

mw_verdict mw_judge_numbers(const mw_survey *s, size_t row)
{
    const mw_sample *sample = s->sample;
    const size_t left = sample->left;
    if (row + 1 == sample->n_rows)
        return MW_ARE_DATA;
    const bool has_labels = !s->columns[left].is_numeric;
    const sequence own = follow_numbers(s, row, left), next = follow_numbers(s, row + 1, left);
    if (!mw_row_starts_with(sample, row, MW_CONTENT_NUMBER) && repeats_row_labels(sample, row))
        return MW_ARE_NAMES;
    if (mw_row_starts_with(sample, row, MW_CONTENT_NOTHING))
        return has_labels || (own.is_monotone && sample->rows[row].n_filled + 1 == s->n_filled)
                   ? MW_ARE_NAMES
                   : MW_ARE_DATA;
    if (has_labels && have_one_stem(mw_sample_at(sample, row, left).text,
                                    mw_sample_at(sample, row + 1, left).text))
        return MW_ARE_DATA;
    const bool is_unusual = 2 * own.n_unusual > own.count;
    if (own.count >= 2 && own.is_monotone && is_unusual &&
        (has_labels || own.counts_up || own.n_unusual == own.count) &&
        (own.is_whole || (own.count >= 4 && (own.is_even || !next.is_monotone))) &&
        2 * next.n_unusual < own.n_unusual)
        return MW_ARE_NAMES;
    if (own.count >= 3 && own.is_even && !next.is_even)
        return has_labels || own.count >= 5 ? MW_ARE_NAMES
               : own.counts_up              ? MW_MAY_BE_EITHER
                                            : MW_ARE_DATA;
    return has_labels && own.is_whole && own.count >= 2 ? MW_MAY_BE_EITHER : MW_ARE_DATA;
}
