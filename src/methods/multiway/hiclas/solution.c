#include "methods/multiway/hiclas/solution.h"

#include "core/result.h"
#include "methods/multiway/hiclas/bundles.h"
#include "methods/multiway/hiclas/update.h"

#include <string.h>

enum { MOST_SETTLING_ROUNDS = 6 };

/* Closing one mode can open better patterns to another, and renumbering changes how ties fall. At
 * the end the first mode has the patterns that `predict` would give it. */
static mw_status order_and_close(hc_work *work, bool *is_closed)
{
    hc_model before;
    MW_TRY(mw_hc_new_model(work->run, work->shape, &before));
    MW_TRY(mw_hc_close(work, is_closed));
    for (int round = 0; round < MOST_SETTLING_ROUNDS; round++) {
        mw_hc_order_bundles(work);
        mw_hc_copy_model(work->shape, &work->model, &before);
        MW_TRY(mw_hc_update_mode(work, 0, HC_THOROUGH));
        MW_TRY(mw_hc_close(work, is_closed));
        if (memcmp(before.patterns[0], work->model.patterns[0],
                   work->shape->extent[0] * sizeof(hc_pattern)) == 0)
            break;
    }
    return MW_OK;
}

mw_status mw_hc_settle(mw_run *run, void *model, hc_solution *s)
{
    const hc_shape *shape = &s->problem.shape;
    MW_TRY(mw_hc_begin_work(run, &s->problem, &s->work));
    s->work.model = mw_hc_model_at(shape, model);
    MW_TRY(order_and_close(&s->work, &s->is_closed));
    for (int n = 0; n < shape->n_modes; n++) {
        hc_hierarchy *hierarchy = &s->hierarchies[n];
        MW_TRY(
            mw_hc_find_classes(run, shape, &s->work.model, n, s->modes[n].write_order, hierarchy));
        if (s->problem.sum)
            continue;
        if (hierarchy->n_classes <= HC_MOST_RELATED_CLASSES)
            MW_TRY(mw_hc_find_relations(run, shape, hierarchy));
        else
            MW_TRY(mw_warn(run,
                           "The implications of %s are not listed, since it has more than %d "
                           "classes. They follow from the bundles.",
                           s->modes[n].name, HC_MOST_RELATED_CLASSES));
    }
    return MW_OK;
}

static bool has_every_single_bundle(const hc_hierarchy *hierarchy, int rank)
{
    hc_pattern singles = 0;
    for (size_t k = 0; k < hierarchy->n_classes; k++)
        if (mw_count_bits(hierarchy->pattern[k]) == 1)
            singles |= hierarchy->pattern[k];
    return singles == mw_low_bits(rank);
}

/* Whether each slice of the core along `mode` has a cell that no other slice has. `layers` holds,
 * by term, the slices of an unreduced mode that have it, or else just whether the core does. */
static bool slices_stand_alone(const hc_shape *shape, const uint64_t *layers, size_t n_words,
                               int mode)
{
    hc_pattern standing = 0;
    for (size_t t = 0; t < shape->n_terms; t++) {
        hc_term other = shape->terms[t];
        for (size_t w = 0; w < n_words; w++) {
            uint64_t alone = layers[t * n_words + w];
            for (int p = 0; p < shape->rank[mode]; p++) {
                other.bundle[mode] = (uint8_t)p;
                if (p != shape->terms[t].bundle[mode])
                    alone &= ~layers[mw_hc_term_index(shape, &other) * n_words + w];
            }
            if (alone)
                standing |= mw_bit(shape->terms[t].bundle[mode]);
        }
    }
    return standing == mw_low_bits(shape->rank[mode]);
}

mw_status mw_hc_check_uniqueness(hc_solution *s, bool *holds)
{
    const hc_shape *shape = &s->problem.shape;
    mw_run *run = s->work.run;
    const bool sliced = shape->slices != HC_NO_MODE;
    const hc_pattern *slices = sliced ? s->work.model.patterns[shape->slices] : NULL;
    const size_t n_slices = sliced ? shape->extent[shape->slices] : 1;
    const size_t n_words = mw_words_for_bits(n_slices);
    uint64_t *layers;
    MW_NEW(run, layers, shape->n_terms * n_words);
    for (size_t t = 0; t < shape->n_terms; t++) {
        layers[t * n_words] = s->work.model.core[t] > 0.0;
        if (sliced)
            MW_DISPATCH(run, mw_hc_pack)(slices, n_slices, (int)t, layers + t * n_words);
    }
    *holds = true;
    for (int n = 0; n < shape->n_modes; n++)
        if (n != shape->slices)
            *holds &= has_every_single_bundle(&s->hierarchies[n], shape->rank[n]) &&
                      (shape->core_kind == HC_IDENTITY_CORE ||
                       slices_stand_alone(shape, layers, n_words, n));
    return MW_OK;
}

/* Of one row: the sums of the Jaccard fit, its observed cells, and the loss of an empty model. */
typedef struct row_sums {
    double smaller, larger, n_observed, empty_loss;
} row_sums;

static row_sums sum_bits(const hc_work *work, int mode, size_t row)
{
    const hc_unfolding *data = &work->problem->data[mode];
    double ones = 0.0, zeros = 0.0;
    for (size_t w = 0; w < data->width; w++) {
        ones += mw_count_bits(hc_word_at(data, row, w)[0]);
        zeros += mw_count_bits(hc_word_at(data, row, w)[HC_TILE]);
    }
    const double loss = work->losses[row], missed = work->missed[row];
    const double hits = work->shape->spec.conjunctive ? zeros - (loss - missed) : ones - missed;
    return (row_sums){hits, hits + loss, ones + zeros, ones + zeros};
}

static row_sums sum_values(const hc_work *work, int mode, size_t row)
{
    const hc_unfolding *data = &work->problem->data[mode];
    MW_DISPATCH(work->run, mw_hc_reconstruct)
    (&work->rows[mode], work->model.patterns[mode][row], work->room);
    row_sums sums = {0};
    for (size_t c = 0; c < data->n_cells; c++) {
        const double value = *hc_value_at(data, row, c);
        if (isnan(value))
            continue;
        sums.smaller += MW_MIN(value, work->room.values[c]);
        sums.larger += MW_MAX(value, work->room.values[c]);
        sums.n_observed++;
        sums.empty_loss += work->problem->l1 ? value : value * value;
    }
    return sums;
}

static double jaccard_of(row_sums sums)
{
    return sums.larger > 0.0 ? sums.smaller / sums.larger : 1.0;
}

mw_status mw_hc_measure_fit(hc_work *work, int mode, hc_fit *fit)
{
    const size_t count = work->shape->extent[mode];
    *fit = (hc_fit){.loss = mw_hc_loss(work, mode)};
    MW_NEW(work->run, fit->losses, count);
    MW_NEW(work->run, fit->jaccards, count);
    row_sums all = {0};
    for (size_t i = 0; i < count; i++) {
        const row_sums sums = (work->problem->data[0].bits ? sum_bits : sum_values)(work, mode, i);
        fit->losses[i] = work->losses[i];
        fit->jaccards[i] = sums.n_observed > 0.0 ? jaccard_of(sums) : NAN;
        fit->n_unobserved += sums.n_observed == 0.0;
        all.smaller += sums.smaller;
        all.larger += sums.larger;
        all.empty_loss += sums.empty_loss;
    }
    fit->jaccard = jaccard_of(all);
    fit->share_explained = fit->loss > 0.0 ? fmax(0.0, 1.0 - fit->loss / all.empty_loss) : 1.0;
    return MW_OK;
}
