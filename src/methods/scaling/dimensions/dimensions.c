#include "methods/scaling/dimensions/dimensions.h"

#include "core/result.h"

#include <math.h>

enum { MOST_STATISTICS = 8 };

/* Of the largest singular value: what a Gram matrix can still tell from 0. */
static const double NEGLIGIBLE = 1e-7;

mw_spectrum mw_spectrum_of(const mw_triplets *triplets, size_t most)
{
    const double *values = triplets->values;
    size_t count = 0;
    while (count < MW_MIN(triplets->n_values, most) && values[count] > NEGLIGIBLE * values[0])
        count++;
    return (mw_spectrum){values, count, MW_MIN(count, triplets->v.n_columns)};
}

double mw_share_of_first(const mw_spectrum *spectrum, size_t n_dims)
{
    return fmin(mw_dot(spectrum->values, spectrum->values, n_dims) / spectrum->total, 1);
}

mw_status mw_read_dims(mw_run *run, mw_sizes sizes, mw_range *range)
{
    if (sizes.count != 1)
        return mw_fail(run, MW_BAD_USAGE, "--dims takes one number, or one range such as 1:6");
    *range = sizes.range[0];
    return MW_OK;
}

mw_range mw_possible_dims(const mw_spectrum *spectrum, mw_range range)
{
    const int most = (int)spectrum->n_kept;
    return (mw_range){MW_MIN(range.from, most), MW_MIN(range.to, most)};
}

static mw_status add_selection(mw_run *run, const mw_spectrum *spectrum, mw_range tried)
{
    static const char *const names[] = {"dims", "loss", "fit", "chosen"};
    const size_t count = (size_t)tried.to - (size_t)tried.from + 1;
    double(*rows)[MW_COUNT(names)];
    MW_NEW(run, rows, count);
    for (size_t s = 0; s < count; s++) {
        const size_t n_dims = (size_t)tried.from + s;
        rows[s][0] = (double)n_dims;
        rows[s][2] = mw_share_of_first(spectrum, n_dims);
        rows[s][1] = (1 - rows[s][2]) * spectrum->total;
        rows[s][3] = n_dims == spectrum->n_kept;
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    for (size_t column = 0; column < MW_COUNT(names); column++)
        MW_TRY(mw_add_column(run, names[column], &rows[0][column], MW_COUNT(names)));
    return MW_OK;
}

mw_status mw_add_dimensions(mw_run *run, const mw_spectrum *spectrum)
{
    static const char *const names[] = {"dimension", "singular_value", "eigenvalue", "share",
                                        "cumulative"};
    double(*rows)[MW_COUNT(names)];
    MW_NEW(run, rows, spectrum->n_values);
    for (size_t k = 0; k < spectrum->n_values; k++) {
        rows[k][0] = (double)k + 1;
        rows[k][1] = spectrum->values[k];
        rows[k][2] = spectrum->values[k] * spectrum->values[k];
        rows[k][3] = fmin(rows[k][2] / spectrum->total, 1);
        rows[k][4] = mw_share_of_first(spectrum, k + 1);
    }
    MW_TRY(mw_begin_table(run, "dimensions", spectrum->n_values));
    for (size_t column = 0; column < MW_COUNT(names); column++)
        MW_TRY(mw_add_column(run, names[column], &rows[0][column], MW_COUNT(names)));
    return MW_OK;
}

mw_status mw_report_spectrum(mw_run *run, const mw_spectrum *spectrum, mw_range tried)
{
    const double fit = mw_share_of_first(spectrum, spectrum->n_kept);
    mw_labels names;
    MW_TRY(mw_add_count(run, "dims", spectrum->n_kept));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_number(run, "loss", (1 - fit) * spectrum->total));
    MW_TRY(mw_numbered_labels(run, "singular_value_", MW_MIN(spectrum->n_kept, MOST_STATISTICS),
                              &names));
    for (size_t k = 0; k < names.count; k++)
        MW_TRY(mw_add_number(run, names.text[k], spectrum->values[k]));
    if (tried.from < tried.to)
        MW_TRY(add_selection(run, spectrum, tried));
    return mw_add_dimensions(run, spectrum);
}

mw_status mw_add_scree_plot(mw_run *run, const mw_spectrum *spectrum, const char *whole)
{
    const char *chosen, *title;
    if (spectrum->n_values < 3)
        return MW_OK;
    MW_TRY(mw_format(run, &chosen, "%zu", spectrum->n_kept));
    MW_TRY(mw_format(run, &title, "Share of the %s", whole));
    return mw_add_view(
        run, &(mw_view){
                 .kind = "selection",
                 .title = "What each dimension holds",
                 .caption = "The last dimension kept is marked. Those before the curve levels "
                            "off are worth a look: ask for them with --dims.",
                 .tables = MW_LABELS_OF("dimensions"),
                 .settings = MW_SETTINGS({"x", .text = "dimension"},
                                         {"x-title", .text = "Dimension"}, {"y", .text = "share"},
                                         {"y-title", .text = title}, {"chosen", .text = chosen})});
}
