#include "methods/multiway/parafac2/compress.h"

#include "core/parallel.h"
#include "numeric/sampling.h"

#include <math.h>

enum { IMPUTING_ROUNDS = 40, SLICES_PER_BLOCK = 32 };

static mw_status take_roots(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_slices *const *both = argument;
    const size_t n_columns = both[0]->rows.n_columns;
    for (size_t s = begin; s < end; s++) {
        const mw_matrix slice = mw_slice_of(both[0], both[0]->rows, s);
        const mw_matrix root = mw_slice_of(both[1], both[1]->rows, s);
        if (root.n_rows == slice.n_rows) {
            mw_copy_matrix(slice, root);
            continue;
        }
        mw_matrix gram;
        MW_TRY(mw_scratch_matrix(run, n_columns, n_columns, &gram));
        mw_gram_of_columns(slice, gram);
        if (mw_cholesky(gram)) {
            for (size_t i = 0; i < n_columns; i++)
                for (size_t j = i; j < n_columns; j++)
                    mw_row(root, i)[j] = mw_row(gram, j)[i];
        } else {
            mw_gram_of_columns(slice, gram);
            MW_TRY(mw_root_by_eigenvalues(run, gram, root, NULL));
        }
        mw_release(run, gram.values);
    }
    return MW_OK;
}

mw_status mw_compress_rows(mw_run *run, const mw_slices *slices, mw_slices *compressed)
{
    const size_t n_slices = slices->groups.count, n_columns = slices->rows.n_columns;
    *compressed = *slices;
    compressed->n_missing = 0;
    for (size_t i = 0; i < slices->n_missing; i++)
        compressed->observed_ss += pow(slices->rows.values[slices->missing[i]], 2);
    size_t *first_row;
    MW_NEW(run, first_row, n_slices + 1);
    for (size_t s = 0; s < n_slices; s++)
        first_row[s + 1] =
            first_row[s] + MW_MIN(mw_slice_of(slices, slices->rows, s).n_rows, n_columns);
    if (3 * first_row[n_slices] > 2 * slices->rows.n_rows)
        return MW_OK;
    compressed->first_row = first_row;
    MW_TRY(mw_scratch_matrix(run, first_row[n_slices], n_columns, &compressed->rows));
    return mw_parallel_for(run, n_slices, 1 + 4096 / (n_columns * n_columns), take_roots,
                           (const mw_slices *[]){slices, compressed});
}

mw_status mw_compress_columns(mw_run *run, const mw_slices *slices, mw_matrix axes,
                              mw_slices *compressed)
{
    mw_slices narrow = *slices;
    MW_TRY(mw_cross_side(run, slices->columns.first_mode, 1, &axes.n_rows, &narrow.columns));
    MW_TRY(mw_scratch_matrix(run, slices->rows.n_rows, axes.n_rows, &narrow.rows));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_BT, slices->rows, axes, narrow.rows));
    return mw_compress_rows(run, &narrow, compressed);
}

typedef struct subspace {
    mw_matrix basis, scores; /* orthonormal columns, and the rows times them */
} subspace;

static mw_status new_subspace(mw_run *run, mw_matrix rows, size_t n_axes, subspace *s)
{
    MW_TRY(mw_scratch_matrix(run, rows.n_columns, n_axes, &s->basis));
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, n_axes, &s->scores));
    mw_random random = mw_random_branch(&run->random, "axes", n_axes);
    mw_random_normals(&random, s->basis.values, rows.n_columns * n_axes);
    return mw_multiply_in_parallel(run, MW_A_B, rows, s->basis, s->scores);
}

static mw_status refine_subspace(mw_run *run, mw_matrix rows, const subspace *s)
{
    MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, rows, s->scores, s->basis));
    MW_TRY(mw_orthonormalise_columns(run, s->basis));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, rows, s->basis, s->scores));
    return mw_poll(run);
}

mw_status mw_find_principal_axes(mw_run *run, mw_matrix rows, int n_rounds, mw_matrix axes,
                                 double *squares)
{
    const size_t mark = mw_mark(run), n_axes = axes.n_rows;
    subspace s;
    mw_matrix gram, rotation;
    MW_TRY(new_subspace(run, rows, n_axes, &s));
    for (int round = 0; round < n_rounds; round++)
        MW_TRY(refine_subspace(run, rows, &s));
    MW_TRY(mw_scratch_matrix(run, n_axes, n_axes, &gram));
    MW_TRY(mw_scratch_matrix(run, n_axes, n_axes, &rotation));
    mw_gram_of_columns(s.scores, gram);
    MW_TRY(mw_symmetric_eigen(run, gram, squares, rotation));
    mw_multiply(MW_A_BT, rotation, s.basis, axes);
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_impute_by_principal_axes(mw_run *run, const mw_slices *slices, size_t rank)
{
    if (slices->n_missing == 0)
        return MW_OK;
    const size_t mark = mw_mark(run);
    subspace s;
    MW_TRY(new_subspace(run, slices->rows, rank, &s));
    for (int round = 0; round < IMPUTING_ROUNDS; round++) {
        MW_TRY(refine_subspace(run, slices->rows, &s));
        double unused;
        MW_TRY(mw_impute_products(run, slices, s.scores, s.basis, NULL, &unused));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status add_squared_cross_products(mw_run *run, void *argument, size_t begin, size_t end,
                                            double *sum)
{
    const mw_slices *slices = argument;
    for (size_t s = begin; s < end; s++) {
        const mw_matrix slice = mw_slice_of(slices, slices->rows, s);
        const size_t size = MW_MIN(slice.n_rows, slice.n_columns);
        mw_matrix gram;
        MW_TRY(mw_scratch_matrix(run, size, size, &gram));
        (size == slice.n_rows ? mw_gram_of_rows : mw_gram_of_columns)(slice, gram);
        *sum += mw_dot(gram.values, gram.values, size * size);
        mw_release(run, gram.values);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_sum_squared_cross_products(mw_run *run, const mw_slices *slices, double *sum)
{
    return mw_parallel_sum(run, slices->groups.count, SLICES_PER_BLOCK, add_squared_cross_products,
                           (void *)slices, 1, sum);
}
