/* Proximities as squared distances, and the checks that they are distances at all. */
#include "core/proximities.h"
#include "methods/clustering/ward/input.h"

#include <math.h>

/* The triangle inequality is tried through as many third objects as this many steps allow. */
enum { TRIANGLE_WORK = 20000000 };

static const double ROUNDING = 1e-7;

static mw_status fail_at_pair(mw_run *run, const mw_cases *cases, size_t i, size_t h,
                              const char *cause)
{
    return mw_fail(run, MW_BAD_DATA, "%s is no %s matrix: \"%.80s\" and \"%.80s\" have %g, %s",
                   cases->source,
                   cases->form == MW_CASES_BY_SIMILARITIES ? "similarity" : "distance",
                   cases->units.labels.text[i], cases->units.labels.text[h],
                   mw_row(cases->points.rows, i)[h], cause);
}

/* s_ii + s_hh - 2 s_ih, as if the similarities were inner products. */
static mw_status convert_similarities(mw_run *run, const mw_cases *cases)
{
    const mw_matrix s = cases->points.rows;
    for (size_t i = 0; i < s.n_rows; i++)
        for (size_t h = 0; h < i; h++) {
            const double own = mw_row(s, i)[i] + mw_row(s, h)[h];
            const double square = own - 2 * mw_row(s, i)[h];
            if (!(square >= -ROUNDING * fabs(own)))
                return fail_at_pair(run, cases, i, h,
                                    "and their similarities to themselves are smaller or absent. "
                                    "Fill in the diagonal, or give distances");
            mw_row(s, i)[h] = mw_row(s, h)[i] = MW_MAX(0, square);
        }
    for (size_t i = 0; i < s.n_rows; i++)
        mw_row(s, i)[i] = 0;
    return mw_add_procedure(run, "Similarities were turned into squared distances as s(i,i) + "
                                 "s(j,j) - 2 s(i,j).");
}

static mw_status check_distances(mw_run *run, const mw_cases *cases)
{
    const mw_matrix d = cases->points.rows;
    for (size_t i = 0; i < d.n_rows; i++) {
        double largest = 0;
        for (size_t h = 0; h < d.n_rows; h++) {
            if (h != i && mw_row(d, i)[h] < 0)
                return fail_at_pair(run, cases, i, h,
                                    "and a distance cannot be negative. Correct it; for "
                                    "correlations, say --proximity similarity");
            largest = mw_row(d, i)[h] > largest ? mw_row(d, i)[h] : largest;
        }
        if (fabs(mw_row(d, i)[i]) > ROUNDING * largest)
            return fail_at_pair(run, cases, i, i,
                                "and the diagonal must be 0. Correct it, or say --proximity "
                                "similarity if large values mean alike");
        mw_row(d, i)[i] = 0;
    }
    return MW_OK;
}

/* The margin allows for distances that were rounded. */
static mw_status warn_of_shortcut(mw_run *run, const mw_cases *cases)
{
    const mw_matrix d = cases->points.rows;
    const char *const *names = cases->units.labels.text;
    const size_t n = d.n_rows, step = n / (TRIANGLE_WORK / n / n + 1) + 1;
    for (size_t via = 0; via < n; via += step)
        for (size_t i = 0; i < n; i++)
            for (size_t h = 0; h < i; h++)
                if (mw_row(d, i)[h] > 1.05 * (mw_row(d, via)[i] + mw_row(d, via)[h]))
                    return mw_warn(run,
                                   "These are not true distances: they break the triangle "
                                   "inequality, since \"%.80s\" and \"%.80s\" are closer by way of "
                                   "\"%.80s\". The criterion is still defined, but is no variance. "
                                   "If they are squared distances, say --squared.",
                                   names[i], names[h], names[via]);
    return MW_OK;
}

static mw_status convert_distances(mw_run *run, const mw_cases *cases)
{
    const mw_matrix d = cases->points.rows;
    MW_TRY(check_distances(run, cases));
    if (cases->form == MW_CASES_BY_SQUARED_DISTANCES)
        return mw_add_procedure(run, "The dissimilarities were taken as squared distances.");
    MW_TRY(warn_of_shortcut(run, cases));
    for (size_t cell = 0; cell < d.n_rows * d.n_rows; cell++)
        d.values[cell] *= d.values[cell];
    return mw_add_procedure(run, "The dissimilarities were taken as distances, and squared.");
}

mw_status mw_read_ward_proximities(mw_run *run, const mw_data *data, const mw_ward_options *options,
                                   mw_cases *cases)
{
    mw_proximities read;
    MW_TRY(mw_read_proximities(run, data, &(mw_proximity_rules){.symmetrise = options->symmetrise},
                               &read));
    if (options->common.weights && !read.frame)
        return mw_fail(run, MW_BAD_USAGE,
                       "--weights needs a row for each object. Give the square matrix, with the "
                       "weights in a column beside it");
    const bool are_similarities = read.kind == MW_SIMILARITY;
    *cases = (mw_cases){.source = mw_source_name(data),
                        .form = are_similarities   ? MW_CASES_BY_SIMILARITIES
                                : options->squared ? MW_CASES_BY_SQUARED_DISTANCES
                                                   : MW_CASES_BY_DISTANCES,
                        .units = read.objects,
                        .variables = read.objects.labels,
                        .points = {mw_matrix_view(read.values, read.n_objects, read.n_objects),
                                   read.frame ? read.frame->weights : NULL, true},
                        .frame = read.frame};
    MW_TRY((are_similarities ? convert_similarities : convert_distances)(run, cases));
    return mw_finish_cases(run, cases);
}
