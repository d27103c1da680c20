#include "methods/clustering/series/seeds.h"

#include "methods/clustering/centres/search.h"
#include "numeric/lanczos.h"
#include "numeric/skinny.h"
#include "numeric/sparse.h"

#include <math.h>

enum { LLOYD_ROUNDS = 6, FEWEST_KEPT = 4 };

/* The leading singular vectors, which span the means of as many classes. */
static mw_status condense(mw_run *run, size_t n_columns, mw_matrix *sketch)
{
    const mw_matrix full = *sketch;
    const mw_stored stored = {full.n_rows, full.n_columns, full.values};
    mw_matrix gram, axes;
    double *variances;
    MW_TRY(mw_scratch_matrix(run, full.n_columns, full.n_columns, &gram));
    MW_TRY(mw_scratch_matrix(run, full.n_columns, n_columns, &axes));
    MW_NEW(run, variances, n_columns);
    if (full.n_columns <= MW_SKINNY)
        MW_TRY(mw_multiply_stored(run, MW_AT_B, stored, full, gram));
    else
        mw_gram_of_columns(full, gram);
    MW_TRY(mw_leading_eigen(run, gram, variances, axes));
    MW_TRY(mw_scratch_matrix(run, full.n_rows, n_columns, sketch));
    return mw_multiply_stored(run, MW_A_B, stored, axes, *sketch);
}

mw_status mw_sketch_series(mw_run *run, const mw_series_mixture *mixture, size_t most_classes,
                           mw_matrix *sketch)
{
    mw_matrix own;
    MW_TRY(mixture->models[0]->sketch(run, mixture->models[0], &own));
    *sketch = own;
    if (mixture->n_models > 1) {
        MW_TRY(mw_scratch_matrix(run, own.n_rows, mixture->n_models * own.n_columns, sketch));
        for (size_t m = 0; m < mixture->n_models; m++) {
            if (m > 0)
                MW_TRY(mixture->models[m]->sketch(run, mixture->models[m], &own));
            mw_copy_matrix(own, mw_columns(*sketch, m * own.n_columns, (m + 1) * own.n_columns));
        }
    }
    const size_t n_kept = MW_MAX(most_classes, FEWEST_KEPT);
    const bool is_large = sketch->n_rows >= MW_MAX(MW_MANY_SERIES, sketch->n_columns) &&
                          sketch->n_columns > 2 * n_kept;
    return is_large ? condense(run, n_kept, sketch) : MW_OK;
}

/* The sketch's columns at random scales, so that classes which differ only in a direction of little
 * variance get their turn. */
static mw_status rescale_at_random(mw_run *run, mw_matrix sketch, mw_matrix *rescaled)
{
    MW_TRY(mw_scratch_copy(run, sketch, rescaled));
    const double n = (double)sketch.n_rows;
    for (size_t j = 0; j < sketch.n_columns; j++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < sketch.n_rows; i++) {
            sum += mw_row(sketch, i)[j];
            squares += pow(mw_row(sketch, i)[j], 2);
        }
        const double scale = pow(mw_random_uniform(&run->random), 2) /
                             sqrt(fmax(squares / n - pow(sum / n, 2), 0) + MW_LEAST_VARIANCE);
        for (size_t i = 0; i < sketch.n_rows; i++)
            mw_row(*rescaled, i)[j] *= scale;
    }
    return MW_OK;
}

mw_status mw_seed_partition(mw_run *run, mw_points sketch, size_t turn, mw_partition *partition)
{
    if (turn % 4 == 2 || partition->n_clusters == 1) {
        mw_random_permutation(&run->random, partition->cluster, partition->n_units);
        for (size_t i = 0; i < partition->n_units; i++)
            partition->cluster[i] %= (int32_t)partition->n_clusters;
        return MW_OK;
    }
    if (turn % 4 > 0)
        MW_TRY(rescale_at_random(run, sketch.rows, &sketch.rows));
    return mw_start_kmeans(run, &sketch, partition, &(mw_iteration){.limit = LLOYD_ROUNDS});
}

mw_status mw_split_class(mw_run *run, mw_points sketch, size_t turn, size_t class,
                         mw_partition *partition)
{
    mw_points members = {0};
    mw_partition halves;
    size_t *rows, count = 0;
    MW_NEW_UNSET(run, rows, partition->n_units);
    for (size_t i = 0; i < partition->n_units; i++)
        if (partition->cluster[i] == (int32_t) class && mw_mass(&sketch, i) > 0)
            rows[count++] = i;
    if (count < 2)
        return MW_OK;
    MW_TRY(mw_scratch_matrix(run, count, sketch.rows.n_columns, &members.rows));
    for (size_t m = 0; m < count; m++)
        mw_copy_matrix(mw_rows(sketch.rows, rows[m], rows[m] + 1), mw_rows(members.rows, m, m + 1));
    MW_TRY(mw_new_partition(run, count, 2, &halves));
    MW_TRY(mw_seed_partition(run, members, turn, &halves));
    for (size_t m = 0; m < count; m++)
        if (halves.cluster[m] == 1)
            partition->cluster[rows[m]] = (int32_t)partition->n_clusters - 1;
    return MW_OK;
}
