#include "methods/prediction/fold_change/rules.h"

#include "core/parallel.h"

#include <math.h>

typedef struct unlogging {
    const mw_frame *frame;
    double log_base;
    mw_column *levels;
    double *values;
} unlogging;

static mw_status undo_logarithms(mw_run *run, void *argument, size_t begin, size_t end)
{
    const unlogging *job = argument;
    const mw_frame *frame = job->frame;
    for (size_t j = begin; j < end; j++) {
        double *values = job->values + j * frame->n_rows;
        job->levels[j] = (mw_column){.numbers = values, .stride = 1};
        for (size_t i = 0; i < frame->n_rows; i++) {
            values[i] = pow(job->log_base, mw_number_at(&frame->variables[j], i));
            if (!isnormal(values[i]))
                return mw_fail_at_cell(run, frame->data, &frame->variables[j], i,
                                       "is too far from zero for a logarithm. Leave out "
                                       "--log-scale if the values are not logged");
        }
    }
    return MW_OK;
}

mw_status mw_fc_take_profiles(mw_run *run, const mw_frame *frame, double log_base,
                              mw_fc_profiles *profiles)
{
    *profiles =
        (mw_fc_profiles){frame->variable_names, frame->variables, frame->variables, log_base};
    if (log_base == 0)
        return MW_OK;
    unlogging job = {frame, log_base};
    MW_NEW(run, job.levels, frame->n_variables);
    MW_NEW_UNSET(run, job.values, mw_times(frame->n_variables, frame->n_rows));
    profiles->levels = job.levels;
    return mw_parallel_for(run, frame->n_variables, 1 + 4096 / frame->n_rows, undo_logarithms,
                           &job);
}

bool mw_fc_holds(const mw_fc_profiles *profiles, const mw_fc_rule *rule, size_t row)
{
    if (mw_fc_is_ray(rule))
        return mw_number_at(&profiles->given[rule->numerator], row) >= rule->threshold;
    return mw_number_at(&profiles->levels[rule->numerator], row) >=
           mw_fc_multiple(profiles, rule->threshold,
                          mw_number_at(&profiles->levels[rule->denominator], row));
}

void mw_fc_vote(const mw_fc_profiles *profiles, const mw_fc_ensemble *ensemble, const int32_t *rows,
                const mw_verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->n_rows; i++) {
        size_t n_votes = 0;
        for (size_t r = 0; r < ensemble->size; r++)
            n_votes +=
                mw_fc_votes_positive(profiles, &ensemble->rules[r], rows ? (size_t)rows[i] : i);
        const double share = ensemble->is_conjunction ? n_votes == ensemble->size
                             : ensemble->size > 0     ? (double)n_votes / (double)ensemble->size
                                                      : 0.5;
        verdicts->predicted[i] = share > 0.5;
        verdicts->probabilities[2 * i] = 1 - share;
        verdicts->probabilities[2 * i + 1] = share;
    }
}
