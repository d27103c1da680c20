#include "methods/clustering/series/statistics.h"

mw_status mw_lay_out_statistics(mw_run *run, mw_matrix *statistics)
{
    const mw_matrix by_series = *statistics;
    MW_TRY(mw_scratch_matrix(run, by_series.n_columns, by_series.n_rows, statistics));
    mw_transpose(by_series, *statistics);
    mw_release(run, by_series.values);
    return MW_OK;
}
