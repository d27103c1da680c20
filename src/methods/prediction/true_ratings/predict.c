/* The true ratings behind new reviews. */
#include "core/dictionary.h"
#include "core/result.h"
#include "methods/prediction/true_ratings/analysis.h"

#include <math.h>

/* Each row's place among the fitted items, or MW_MISSING_CODE. */
static mw_status find_items(mw_run *run, const mw_frame *frame, mw_labels known, int32_t **items)
{
    mw_factor seen = {0};
    int32_t *place = NULL;
    if (frame->group) {
        MW_TRY(mw_column_as_factor(run, frame->data, frame->group, &seen));
        MW_TRY(mw_respell_numbers(run, seen.levels, &seen.levels));
        MW_TRY(mw_respell_numbers(run, known, &known));
        MW_TRY(mw_match_labels(run, seen.levels, known, &place));
    }
    const int32_t unnamed = known.count == 1 ? 0 : MW_MISSING_CODE;
    MW_NEW_UNSET(run, *items, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++)
        (*items)[i] = place && seen.codes[i] != MW_MISSING_CODE ? place[seen.codes[i]] : unnamed;
    return MW_OK;
}

static mw_status add_sentences(mw_run *run, size_t n_rows, size_t n_unknown, size_t n_unrated)
{
    if (n_unknown > 0)
        MW_TRY(mw_warn(run,
                       "The model of all reviews together served for %zu row%s whose item was not "
                       "fitted.",
                       n_unknown, mw_plural(n_unknown)));
    if (n_unrated > 0)
        MW_TRY(mw_warn(run, "%zu row%s without a rating got no prediction.", n_unrated,
                       mw_plural(n_unrated)));
    return mw_add_finding(run,
                          "Estimated the true rating, from 0 to 1, of %zu row%s. It is also the "
                          "predicted chance of a recommendation.",
                          n_rows - n_unrated, mw_plural(n_rows - n_unrated));
}

mw_status mw_predict_true_ratings(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_star_scale scale;
    mw_labels known;
    MW_TRY(mw_load_star_scale(run, &scale));
    MW_TRY(mw_get_labels_part(run, "items", &known));
    mw_part lines = {"lines", MW_DOUBLES, 2, {known.count + 1, 2}, NULL};
    MW_TRY(mw_get_part(run, &lines));

    mw_frame frame;
    mw_column posted;
    int32_t *ratings, *items;
    MW_TRY(mw_read_posted(run, data, NULL, &frame, &posted));
    MW_TRY(mw_place_on_scale(run, frame.data, &posted, &scale, &ratings));
    MW_TRY(find_items(run, &frame, known, &items));

    double *truth, *stars;
    size_t n_unknown = 0, n_unrated = 0;
    MW_NEW_UNSET(run, truth, frame.n_rows);
    MW_NEW_UNSET(run, stars, frame.n_rows);
    for (size_t i = 0; i < frame.n_rows; i++) {
        const bool is_known = items[i] != MW_MISSING_CODE, is_rated = ratings[i] != MW_MISSING_CODE;
        const double *line =
            (const double *)lines.values + 2 * (is_known ? (size_t)items[i] : known.count);
        truth[i] = is_rated ? line[0] + line[1] * ratings[i] : NAN;
        stars[i] = mw_stars_of(&scale, truth[i] * (double)scale.top);
        n_unknown += is_rated && !is_known;
        n_unrated += !is_rated;
    }
    MW_TRY(mw_begin_labelled_table(run, "predictions", frame.labels));
    MW_TRY(mw_add_column_with_gaps(run, "prediction", truth, 1));
    MW_TRY(mw_add_column_with_gaps(run, "true_stars", stars, 1));
    MW_TRY(mw_add_text_column(run, "item", items, known));
    return add_sentences(run, frame.n_rows, n_unknown, n_unrated);
}
