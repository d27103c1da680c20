#include "numeric/scoring.h"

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

mw_status mw_trace_roc(mw_run *run, mw_keyed *cases, size_t count, mw_roc *roc)
{
    MW_TRY(mw_sort_keyed_in_parallel(run, cases, count, cases + count));
    size_t n_positives = 0, n_points = 1;
    for (size_t i = 0; i < count; i++) {
        n_positives += cases[i].index;
        n_points += i == 0 || cases[i].key != cases[i - 1].key;
    }
    roc->count = 0;
    roc->area = NAN;
    if (n_positives == 0 || n_positives == count)
        return MW_OK;
    const double all_positives = (double)n_positives, all_negatives = (double)(count - n_positives);
    double positives = 0, negatives = 0, pairs_in_order = 0;
    int last_stretch = 0;
    roc->points[roc->count++] = (mw_roc_point){0, 0};
    for (size_t end = count, begin = end; end > 0; end = begin) {
        size_t n_tied_positives = 0;
        do
            n_tied_positives += cases[--begin].index;
        while (begin > 0 && cases[begin - 1].key == cases[end - 1].key);
        const double tied_positives = (double)n_tied_positives;
        const double tied_negatives = (double)(end - begin) - tied_positives;
        pairs_in_order += tied_negatives * (positives + tied_positives / 2);
        positives += tied_positives;
        negatives += tied_negatives;
        const double x = negatives / all_negatives, y = positives / all_positives;
        const int stretch = (int)((x + y) * MW_ROC_POINTS / 2);
        if (n_points <= MW_ROC_POINTS || stretch > last_stretch)
            roc->points[roc->count++] = (mw_roc_point){x, y};
        last_stretch = stretch;
    }
    roc->area = pairs_in_order / (all_positives * all_negatives);
    return MW_OK;
}

mw_status mw_area_under_roc(mw_run *run, mw_predicted cases, double *area)
{
    mw_keyed *keyed;
    mw_roc roc;
    MW_NEW_UNSET(run, keyed, 2 * cases.count);
    for (size_t i = 0; i < cases.count; i++)
        keyed[i] = (mw_keyed){cases.predicted[i], cases.actual[i] > 0};
    MW_TRY(mw_trace_roc(run, keyed, cases.count, &roc));
    *area = roc.area;
    mw_release(run, keyed);
    return MW_OK;
}

mw_status mw_calibration_bins(mw_run *run, mw_predicted cases, size_t n_bins, double *predicted,
                              double *actual)
{
    mw_keyed *ranked;
    MW_NEW_UNSET(run, ranked, 2 * cases.count);
    for (size_t i = 0; i < cases.count; i++)
        ranked[i] = (mw_keyed){cases.predicted[i], i};
    mw_sort_keyed(ranked, cases.count, ranked + cases.count);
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
