/* The tables of a judgement. */
#include "core/result.h"
#include "methods/prediction/documents/judgement.h"
#include "numeric/order.h"

#include <string.h>

/* A copy of the new documents' verdicts, likeliest first. */
typedef struct ranking {
    size_t count;
    mw_keyed *order; /* indices among the new documents */
    const char **labels;
    int32_t *predicted;
    double *scores;
} ranking;

static mw_status add_predictions(mw_run *run, const mw_docket *docket, const mw_verdicts *verdicts)
{
    const mw_labels classes = docket->classifier->classes;
    const size_t n = classes.count;
    MW_TRY(mw_begin_labelled_table(run, "predictions", docket->corpus->frame.labels));
    MW_TRY(mw_add_class_column(run, "prediction", verdicts->predicted, verdicts->n_rows, classes));
    MW_TRY(mw_add_column_with_gaps(run, "score", verdicts->probabilities + n - 1, (ptrdiff_t)n));
    for (size_t k = 0; k < n && n > 2; k++) {
        const char *name;
        MW_TRY(mw_format(run, &name, "score_%s", classes.text[k]));
        MW_TRY(mw_add_column_with_gaps(run, name, verdicts->probabilities + k, (ptrdiff_t)n));
    }
    return MW_OK;
}

static mw_status rank(mw_run *run, mw_labels labels, const mw_judgement *judgement, ranking *out)
{
    const mw_verdicts *verdicts = &judgement->verdicts;
    const size_t n = out->count = judgement->n_new;
    MW_NEW_UNSET(run, out->order, 2 * n);
    MW_NEW_UNSET(run, out->labels, n);
    MW_NEW_UNSET(run, out->predicted, n);
    MW_NEW_UNSET(run, out->scores, n);
    for (size_t i = 0; i < n; i++) {
        const size_t row = (size_t)judgement->new_rows[i];
        out->order[i] =
            (mw_keyed){-verdicts->probabilities[(row + 1) * verdicts->n_classes - 1], i};
    }
    mw_sort_keyed(out->order, n, out->order + n);
    for (size_t place = 0; place < n; place++) {
        const int32_t row = judgement->new_rows[out->order[place].index];
        out->labels[place] = labels.text[row];
        out->predicted[place] = verdicts->predicted[row];
        out->scores[place] = -out->order[place].key;
    }
    return MW_OK;
}

static char *copy_on_one_line(char *to, mw_reason reason)
{
    for (size_t i = 0; i < reason.length; i++)
        if (reason.text[i] != '\r')
            *to++ = (char)(reason.text[i] == '\n' ? ' ' : reason.text[i]);
    return to;
}

/* Adds a column whose cell i joins the first `n_joined` reasons from cells[i] on. */
static mw_status add_reason_column(mw_run *run, const char *name, const mw_reason *const *cells,
                                   size_t n_cells, size_t n_joined)
{
    static const char separator[] = ", ";
    const size_t mark = mw_mark(run);
    size_t size = n_cells;
    for (size_t i = 0; i < n_cells; i++)
        for (size_t j = 0; j < n_joined; j++)
            size += cells[i][j].length + strlen(separator);
    const char **texts;
    char *next;
    MW_NEW_UNSET(run, texts, n_cells);
    MW_NEW_UNSET(run, next, size);
    for (size_t i = 0; i < n_cells; i++) {
        texts[i] = next;
        for (size_t j = 0; j < n_joined && cells[i][j].text; j++)
            next = copy_on_one_line(j > 0 ? stpcpy(next, separator) : next, cells[i][j]);
        *next++ = '\0';
    }
    MW_TRY(mw_add_text_column(run, name, NULL, (mw_labels){n_cells, texts}));
    mw_rewind(run, mark);
    return MW_OK;
}

static const mw_reason *reasons_at(const ranking *ranked, const mw_reasons *reasons, size_t place)
{
    return reasons->listed + ranked->order[place].index * reasons->most;
}

static mw_status add_strongest(mw_run *run, const char *name, const ranking *ranked,
                               const mw_reasons *reasons, size_t n_joined)
{
    const mw_reason **cells;
    MW_NEW_UNSET(run, cells, ranked->count);
    for (size_t place = 0; place < ranked->count; place++)
        cells[place] = reasons_at(ranked, reasons, place);
    return add_reason_column(run, name, cells, ranked->count, n_joined);
}

static mw_status add_ranking(mw_run *run, mw_labels classes, const ranking *ranked,
                             const mw_judgement *judgement)
{
    int32_t *places;
    MW_NEW_UNSET(run, places, ranked->count);
    for (size_t place = 0; place < ranked->count; place++)
        places[place] = (int32_t)place;
    MW_TRY(mw_begin_labelled_table(run, "ranking", (mw_labels){ranked->count, ranked->labels}));
    MW_TRY(mw_add_integer_column(run, "rank", places, 1));
    MW_TRY(mw_add_class_column(run, "prediction", ranked->predicted, ranked->count, classes));
    MW_TRY(mw_add_column(run, "score", ranked->scores, 1));
    MW_TRY(add_strongest(run, "terms", ranked, &judgement->terms, judgement->terms.most));
    return add_strongest(run, "sentence", ranked, &judgement->sentences, 1);
}

/* A row for each reason. */
static mw_status add_reasons(mw_run *run, const char *table, const char *column,
                             const ranking *ranked, const mw_reasons *reasons)
{
    const size_t most = ranked->count * reasons->most;
    const mw_reason **cells;
    int32_t *places;
    double *shares;
    size_t count = 0;
    MW_NEW_UNSET(run, cells, most);
    MW_NEW_UNSET(run, places, most);
    MW_NEW_UNSET(run, shares, most);
    for (size_t place = 0; place < ranked->count; place++) {
        const mw_reason *own = reasons_at(ranked, reasons, place);
        for (size_t j = 0; j < reasons->most && own[j].text; j++, count++) {
            cells[count] = &own[j];
            places[count] = (int32_t)place;
            shares[count] = own[j].share;
        }
    }
    MW_TRY(mw_begin_table(run, table, count));
    MW_TRY(mw_add_text_column(run, "label", places, (mw_labels){ranked->count, ranked->labels}));
    MW_TRY(add_reason_column(run, column, cells, count, 1));
    return mw_add_column(run, "contribution", shares, 1);
}

static mw_status add_views(mw_run *run, const char *positive)
{
    const char *order, *scale;
    MW_TRY(mw_format(run, &order,
                     "From the likeliest to be \"%s\" down, each with the terms and the sentence "
                     "that most speak for its predicted class.",
                     positive));
    MW_TRY(mw_format(run, &scale,
                     "A score above 0 speaks for \"%s\". Those between -1 and 1 lie within the "
                     "machine's margin, and are the most worth labelling next.",
                     positive));
    MW_TRY(mw_add_view(run, &(mw_view){.kind = "table",
                                       .title = "The new documents, ranked",
                                       .caption = order,
                                       .tables = MW_LABELS_OF("ranking"),
                                       .settings = MW_SETTINGS({"wide", .text = "true"})}));
    return mw_add_view(run, &(mw_view){.kind = "histogram",
                                       .title = "Scores of the new documents",
                                       .caption = scale,
                                       .tables = MW_LABELS_OF("ranking"),
                                       .settings = MW_SETTINGS({"value", .text = "score"},
                                                               {"color", .text = "prediction"},
                                                               {"rule-x", .text = "0"})});
}

mw_status mw_report_judgement(mw_run *run, const mw_docket *docket, const mw_judgement *judgement)
{
    const mw_labels classes = docket->classifier->classes;
    MW_TRY(add_predictions(run, docket, &judgement->verdicts));
    if (judgement->n_new == 0)
        return MW_OK;
    ranking ranked;
    MW_TRY(rank(run, docket->corpus->frame.labels, judgement, &ranked));
    MW_TRY(add_ranking(run, classes, &ranked, judgement));
    MW_TRY(add_reasons(run, "deciding-sentences", "sentence", &ranked, &judgement->sentences));
    MW_TRY(add_reasons(run, "deciding-terms", "term", &ranked, &judgement->terms));
    MW_TRY(add_views(run, classes.text[classes.count - 1]));
    size_t n_found = 0;
    for (size_t place = 0; place < ranked.count; place++)
        n_found += (size_t)ranked.predicted[place] == classes.count - 1;
    MW_TRY(mw_add_count(run, "ranked", ranked.count));
    MW_TRY(mw_add_count(run, "found", n_found));
    return mw_add_finding(
        run,
        "Of %zu new document%s, %zu %s classed as \"%s\". The ranking starts with "
        "\"%s\".",
        ranked.count, mw_plural(ranked.count), n_found, n_found == 1 ? "is" : "are",
        classes.text[classes.count - 1], ranked.labels[0]);
}
