#include "methods/multiway/components/scores.h"

#include "core/parallel.h"
#include "core/result.h"
#include "methods/multiway/components/diagnostics.h"
#include "numeric/nonnegative.h"
#include "numeric/saved_matrix.h"

#include <math.h>

enum { BLOCK_CELLS = 1U << 16, MOST_NAMED = 5 };

const mw_output mw_score_outputs[] = {
    {"predictions", "Each new sample's score on every component"},
    {"diagnostics-N", "Each new sample's leverage and residual sum of squares"},
    {0},
};

typedef struct regression {
    const mw_cells *x;
    mw_matrix patterns, cross, scores;
    bool nonnegative;
    bool *is_unscored;
} regression;

static mw_status solve(mw_run *run, const regression *r, mw_matrix gram, size_t begin, size_t end)
{
    return mw_solve_normal_equations(run, r->nonnegative, gram, mw_rows(r->cross, begin, end),
                                     mw_rows(r->scores, begin, end));
}

static mw_status score_incomplete(mw_run *run, void *argument, size_t begin, size_t end)
{
    const regression *r = argument;
    const size_t size = r->patterns.n_rows, rank = r->patterns.n_columns;
    mw_matrix observed, gram;
    MW_TRY(mw_scratch_matrix(run, size, rank, &observed));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &gram));
    for (size_t i = begin; i < end; i++) {
        size_t count = 0;
        for (size_t j = 0; j < size; j++)
            if (!r->x->is_missing[i * size + j]) {
                mw_copy_matrix(mw_rows(r->patterns, j, j + 1), mw_rows(observed, count, count + 1));
                count++;
            }
        r->is_unscored[i] = count < rank;
        mw_gram_of_columns(mw_rows(observed, 0, count), gram);
        MW_TRY(solve(run, r, gram, i, i + 1));
    }
    return MW_OK;
}

static mw_status score(mw_run *run, regression *r)
{
    const size_t n_samples = r->x->extent[0], rank = r->patterns.n_columns;
    MW_NEW(run, r->is_unscored, n_samples);
    MW_TRY(mw_scratch_matrix(run, n_samples, rank, &r->cross));
    MW_TRY(mw_scratch_matrix(run, n_samples, rank, &r->scores));
    MW_TRY(mw_multiply_observed(run, r->x, 1, MW_READ_VALUES, MW_A_B, r->patterns, r->cross));
    if (r->x->is_missing)
        return mw_parallel_for(run, n_samples, mw_count_blocks(BLOCK_CELLS, r->patterns.n_rows),
                               score_incomplete, r);
    mw_matrix gram;
    MW_TRY(mw_scratch_matrix(run, rank, rank, &gram));
    mw_gram_of_columns(r->patterns, gram);
    return solve(run, r, gram, 0, n_samples);
}

static mw_status blank_the_unscored(mw_run *run, const regression *r, mw_labels samples,
                                    double *residual_ss)
{
    const char **names, *list;
    size_t count = 0;
    MW_NEW(run, names, samples.count);
    for (size_t i = 0; i < samples.count; i++)
        if (r->is_unscored[i]) {
            names[count++] = samples.text[i];
            mw_scale_row(r->scores, i, NAN);
            residual_ss[i] = NAN;
        }
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, MOST_NAMED, &list));
    return mw_warn(run,
                   "Scores are left empty where fewer cells were observed than there are "
                   "components: %s.",
                   list);
}

static mw_status write_scores(mw_run *run, const mw_mode *samples, mw_matrix scores)
{
    mw_labels names;
    MW_TRY(mw_numbered_labels(run, "component", scores.n_columns, &names));
    MW_TRY(mw_begin_mode_table(run, "predictions", samples));
    for (size_t r = 0; r < scores.n_columns; r++)
        MW_TRY(mw_add_column_with_gaps(run, names.text[r], scores.values + r,
                                       (ptrdiff_t)scores.stride));
    return mw_add_view(run, &(mw_view){
                                .kind = "loadings",
                                .title = "Scores of the new samples",
                                .caption = "On the same scale as the fitted samples' scores.",
                                .tables = MW_LABELS_OF("predictions"),
                            });
}

mw_status mw_score_samples(mw_run *run, mw_prepared *array, mw_matrix patterns, bool nonnegative)
{
    const mw_mode *samples = &array->tensor.modes[0];
    mw_cells x;
    regression r = {.x = &x, .patterns = patterns, .nonnegative = nonnegative};
    MW_TRY(mw_cells_of_prepared(run, array, &x));
    MW_TRY(score(run, &r));

    mw_expansion model = {.split = 1, .left = r.scores};
    mw_residuals residuals;
    MW_TRY(mw_scratch_matrix(run, patterns.n_columns, patterns.n_rows, &model.right));
    mw_transpose(patterns, model.right);
    MW_TRY(mw_find_residuals(run, &x, &model, &residuals));
    const double fit = x.total_ss > 0 ? fmax(1 - residuals.loss / x.total_ss, 0) : 1;
    MW_TRY(mw_add_number(run, "loss", residuals.loss));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_finding(run,
                          "The model explains %.2f%% of the sum of squares of %zu new sample%s.",
                          100 * fit, x.extent[0], mw_plural(x.extent[0])));
    MW_TRY(mw_add_procedure(run,
                            "New samples were prepared like the fitted ones, and scored by "
                            "%sleast squares on their observed cells.",
                            nonnegative ? "non-negative " : ""));

    mw_matrix fitted_scores;
    MW_TRY(mw_get_matrix(run, "components-1", 0, patterns.n_columns, &fitted_scores));
    MW_TRY(blank_the_unscored(run, &r, samples->labels, residuals.by_row));
    MW_TRY(write_scores(run, samples, r.scores));
    return mw_write_level_diagnostics(run, 0, samples, fitted_scores, r.scores, residuals.by_row);
}
