#include "numeric/sparse.h"

#include "core/parallel.h"
#include "numeric/skinny.h"

mw_status mw_transpose_stored(mw_run *run, mw_stored x, mw_stored *transposed)
{
    const size_t count = mw_count_stored(x);
    double *values;
    MW_NEW_UNSET(run, values, count);
    *transposed = (mw_stored){x.n_columns, x.n_rows, values};
    if (!x.row_start) {
        mw_transpose(mw_matrix_view(x.values, x.n_rows, x.n_columns),
                     mw_matrix_view(values, x.n_columns, x.n_rows));
        return MW_OK;
    }
    int64_t *start; /* start[j + 1] moves from the first of column j's places to its end */
    int32_t *row;
    MW_NEW(run, start, x.n_columns + 2);
    MW_NEW_UNSET(run, row, count);
    for (size_t at = 0; at < count; at++)
        start[x.column[at] + 2]++;
    for (size_t j = 0; j < x.n_columns; j++)
        start[j + 2] += start[j + 1];
    for (size_t i = 0; i < x.n_rows; i++)
        for (int64_t at = x.row_start[i]; at < x.row_start[i + 1]; at++) {
            const int64_t to = start[x.column[at] + 1]++;
            values[to] = x.values[at];
            row[to] = (int32_t)i;
        }
    transposed->row_start = start;
    transposed->column = row;
    return MW_OK;
}

void mw_multiply_some_rows(const mw_run *run, mw_product form, mw_stored x, size_t begin,
                           size_t end, mw_matrix b, mw_matrix c)
{
    if (!x.row_start) {
        const mw_matrix all = mw_matrix_view(x.values, x.n_rows, x.n_columns);
        mw_add_skinny(run, form, mw_rows(all, begin, end), b, form == MW_AT_B, c);
    } else if (form == MW_A_B) {
        MW_DISPATCH(run, mw_gather_rows)(x, begin, end, b, c);
    } else {
        MW_DISPATCH(run, mw_scatter_rows)(x, begin, end, b, c);
    }
}

typedef struct product {
    mw_stored x;
    mw_matrix b, c;
} product;

static mw_status gather(mw_run *run, void *argument, size_t begin, size_t end)
{
    const product *p = argument;
    mw_multiply_some_rows(run, MW_A_B, p->x, begin, end, p->b, mw_rows(p->c, begin, end));
    return MW_OK;
}

static mw_status scatter(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const product *p = argument;
    const mw_matrix own = mw_matrix_view(sums, p->c.n_rows, p->c.n_columns);
    mw_multiply_some_rows(run, MW_AT_B, p->x, begin, end, mw_rows(p->b, begin, end), own);
    return MW_OK;
}

mw_status mw_multiply_stored(mw_run *run, mw_product form, mw_stored x, mw_matrix b, mw_matrix c)
{
    product p = {x, b, c};
    if (form == MW_A_B)
        return mw_parallel_for(run, x.n_rows, mw_stored_block(x), gather, &p);
    return mw_parallel_sum(run, x.n_rows, mw_stored_block(x), scatter, &p, c.n_rows * c.n_columns,
                           c.values);
}
