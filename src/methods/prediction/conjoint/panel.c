#include "methods/prediction/conjoint/panel.h"

#include "core/memory.h"
#include "numeric/order.h"

#include <string.h>

typedef struct selection {
    const mw_conjoint_study *study;
    mw_rating_folds folds;
    int32_t fold;
} selection;

static bool is_used(const selection *used, size_t rating)
{
    return used->folds.count == 0 || used->folds.of_rating[rating] != used->fold;
}

/* Also counts the designs, of which a chance tie of keys may hide some. */
static mw_status sort_by_design(mw_run *run, const selection *used, mw_keyed **sorted,
                                size_t *n_designs)
{
    const mw_conjoint_study *study = used->study;
    mw_keyed *keys;
    MW_NEW(run, keys, 2 * study->respondents.count);
    for (size_t i = 0; i < study->respondents.count; i++) {
        keys[i].index = i;
        for (size_t k = study->start[i]; k < study->start[i + 1]; k++)
            keys[i].key += is_used(used, k) ? study->fingerprints[k] * study->fingerprints[k] : 0;
    }
    mw_sort_keyed(keys, study->respondents.count, keys + study->respondents.count);
    *n_designs = 1;
    for (size_t i = 1; i < study->respondents.count; i++)
        *n_designs += keys[i].key != keys[i - 1].key;
    *sorted = keys;
    return MW_OK;
}

/* Fills the lower triangle of `gram`. */
static void sum_products(const selection *used, size_t place, mw_conjoint_panel *panel,
                         double *restrict gram)
{
    const mw_conjoint_study *study = used->study;
    const size_t p = panel->n_terms, i = (size_t)panel->respondent[place];
    memset(gram, 0, p * p * sizeof *gram);
    for (size_t k = study->start[i]; k < study->start[i + 1]; k++) {
        if (!is_used(used, k))
            continue;
        const double *x = mw_row(study->profiles, k), y = study->ratings[k];
        for (size_t a = 0; a < p; a++) {
            for (size_t b = 0; b <= a; b++)
                gram[a * p + b] += x[a] * x[b];
            mw_row(panel->products, a)[place] += x[a] * y;
        }
        panel->squares[place] += y * y;
        panel->sizes[place]++;
        panel->n_ratings++;
    }
}

mw_status mw_build_panel(mw_run *run, const mw_conjoint_study *study, mw_rating_folds folds,
                         int32_t fold, mw_conjoint_panel *panel)
{
    const selection used = {study, folds, fold};
    const size_t n = study->respondents.count, p = study->profiles.n_columns, area = p * p;
    const size_t padded = (n + MW_PANEL_LANES - 1) / MW_PANEL_LANES * MW_PANEL_LANES;
    *panel = (mw_conjoint_panel){.count = n, .padded = padded, .n_terms = p};
    mw_keyed *sorted;
    size_t room, n_designs = 0;
    MW_TRY(sort_by_design(run, &used, &sorted, &room));
    MW_TRY(mw_check_memory(run, 8.0 * (double)room * (double)area, "%zu designs of %zu terms", room,
                           p));
    MW_NEW_UNSET(run, panel->grams, ++room * area);
    MW_NEW(run, panel->respondent, n);
    MW_NEW(run, panel->design, padded);
    MW_NEW(run, panel->squares, padded);
    MW_NEW(run, panel->sizes, padded);
    MW_TRY(mw_scratch_matrix(run, p, padded, &panel->products));
    for (size_t place = 0; place < n; place++) {
        if (n_designs == room)
            MW_RESIZE(run, panel->grams, (room *= 2) * area);
        double *gram = panel->grams + n_designs * area;
        panel->respondent[place] = (int32_t)sorted[place].index;
        sum_products(&used, place, panel, gram);
        n_designs += place == 0 || memcmp((void *)gram, gram - area, area * sizeof *gram) != 0;
        panel->design[place] = (int32_t)n_designs - 1;
    }
    for (size_t place = n; place < padded; place++)
        panel->design[place] = (int32_t)n_designs - 1;
    mw_release(run, sorted);
    return MW_OK;
}
