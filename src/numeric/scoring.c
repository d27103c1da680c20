#include "numeric/scoring.h"

#include "numeric/order.h"

#include <math.h>

double mw_root_mean_square_error(mw_predicted cases)
{
    double sum = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const double error = cases.predicted[i] - cases.actual[i];
        sum += error * error;
    }
    return sqrt(sum / (double)cases.count);
}

double mw_mean_absolute_error(mw_predicted cases)
{
    double sum = 0;
    for (size_t i = 0; i < cases.count; i++)
        sum += fabs(cases.predicted[i] - cases.actual[i]);
    return sum / (double)cases.count;
}

double mw_log_loss(mw_predicted cases)
{
    double sum = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const double positive = cases.predicted[i];
        sum -= log(fmax(cases.actual[i] > 0 ? positive : 1 - positive, 1e-15));
    }
    return sum / (double)cases.count;
}

static mw_status rank_cases(mw_run *run, mw_predicted cases, mw_keyed **ranked)
{
    MW_NEW_UNSET(run, *ranked, 2 * cases.count);
    for (size_t i = 0; i < cases.count; i++)
        (*ranked)[i] = (mw_keyed){cases.predicted[i], i};
    mw_sort_keyed(*ranked, cases.count, *ranked + cases.count);
    return MW_OK;
}

mw_status mw_trace_roc(mw_run *run, mw_predicted cases, mw_roc *roc)
{
    mw_keyed *ranked;
    MW_TRY(rank_cases(run, cases, &ranked));
    MW_NEW(run, roc->false_positive_rates, cases.count + 1);
    MW_NEW(run, roc->true_positive_rates, cases.count + 1);
    double positives = 0, negatives = 0, pairs_in_order = 0;
    roc->count = 1;
    for (size_t end = cases.count, begin = end; end > 0; end = begin) {
        double tied_positives = 0;
        do
            tied_positives += cases.actual[ranked[--begin].index];
        while (begin > 0 && ranked[begin - 1].key == ranked[end - 1].key);
        const double tied_negatives = (double)(end - begin) - tied_positives;
        pairs_in_order += tied_negatives * (positives + tied_positives / 2);
        roc->true_positive_rates[roc->count] = positives += tied_positives;
        roc->false_positive_rates[roc->count++] = negatives += tied_negatives;
    }
    for (size_t i = 0; i < roc->count; i++) {
        roc->true_positive_rates[i] /= positives;
        roc->false_positive_rates[i] /= negatives;
    }
    roc->area = positives > 0 && negatives > 0 ? pairs_in_order / (positives * negatives) : NAN;
    mw_release(run, ranked);
    return MW_OK;
}

mw_status mw_area_under_roc(mw_run *run, mw_predicted cases, double *area)
{
    const size_t mark = mw_mark(run);
    mw_roc roc;
    MW_TRY(mw_trace_roc(run, cases, &roc));
    *area = roc.area;
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_calibration_bins(mw_run *run, mw_predicted cases, size_t n_bins, double *predicted,
                              double *actual)
{
    mw_keyed *ranked;
    MW_TRY(rank_cases(run, cases, &ranked));
    for (size_t bin = 0; bin < n_bins; bin++) {
        const size_t begin = bin * cases.count / n_bins, end = (bin + 1) * cases.count / n_bins;
        predicted[bin] = actual[bin] = 0;
        for (size_t i = begin; i < end; i++) {
            predicted[bin] += ranked[i].key;
            actual[bin] += cases.actual[ranked[i].index];
        }
        predicted[bin] /= (double)(end - begin);
        actual[bin] /= (double)(end - begin);
    }
    mw_release(run, ranked);
    return MW_OK;
}
