#include "methods/multiway/components/progress.h"

#include <math.h>

/* Starts whose losses differ by less than this share of the loss, or of the total, agree. */
static const double SAME_LOSS = 1e-6, SAME_FIT = 1e-12;

/* Gains that shrink by this factor or more are taken to go on so. */
static const double PLUNGE = 1e-3;

mw_status mw_new_start_output(mw_run *run, size_t n_parameters, mw_bytes *output,
                              mw_start_output **start)
{
    output->size = sizeof **start + n_parameters * sizeof(double);
    MW_ASSIGN_OR_RETURN(output->data, mw_allocate(run, &run->scratch, output->size, 1, true));
    *start = output->data;
    return MW_OK;
}

bool mw_same_loss(double a, double b, double total_ss)
{
    return fabs(a - b) <= SAME_LOSS * fmin(a, b) + SAME_FIT * total_ss;
}

size_t mw_count_agreeing(const mw_best_start *starts, double total_ss)
{
    size_t count = 0;
    for (size_t i = 0; i < starts->n_done; i++)
        count +=
            mw_same_loss(starts->outcomes[i].loss, starts->outcomes[starts->start].loss, total_ss);
    return count;
}

mw_status mw_record_gain(mw_run *run, mw_iteration *iteration, double loss, double *gain)
{
    const double earlier_gain = iteration->count > 1 ? *gain : 0;
    *gain = iteration->loss - loss;
    MW_TRY(mw_record_loss(run, iteration, loss));
    iteration->converged |= iteration->count > 2 && *gain <= PLUNGE * earlier_gain &&
                            PLUNGE * *gain <= iteration->tolerance * loss;
    return MW_OK;
}
