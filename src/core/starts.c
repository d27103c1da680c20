#include "core/starts.h"

#include "core/result.h"

#include <math.h>
#include <string.h>

bool mw_keep_iterating(mw_run *run, const mw_iteration *iteration)
{
    if (iteration->converged || iteration->count >= iteration->limit)
        return false;
    return iteration->count == 0 || !mw_out_of_time(run);
}

mw_status mw_record_loss(mw_run *run, mw_iteration *iteration, double loss)
{
    if (!isfinite(loss))
        return mw_fail(run, MW_BAD_DATA,
                       "the loss left the range of numbers while fitting. Rescale very large or "
                       "very small values, or fit a smaller model");
    iteration->converged = iteration->count > 0 &&
                           iteration->loss - loss <= iteration->tolerance * fabs(iteration->loss);
    iteration->loss = loss;
    iteration->count++;
    return mw_poll(run);
}

/* A start's output is its outcome, then its model. */
enum { MODEL_OFFSET = MW_ALIGNMENT };
_Static_assert(sizeof(mw_iteration) <= MODEL_OFFSET, "the outcome must fit before the model");

static mw_status run_start(mw_run *run, const void *problem, size_t start, mw_bytes *output)
{
    const mw_starts *starts = problem;
    char *bytes;
    MW_NEW(run, bytes, MODEL_OFFSET + starts->model_size);
    *output = (mw_bytes){bytes, MODEL_OFFSET + starts->model_size};
    return starts->work(run, starts->problem, start, bytes + MODEL_OFFSET, output->data);
}

typedef struct contest {
    const mw_starts *starts;
    mw_best_start *best;
} contest;

static size_t count_agreeing(const mw_best_start *best, double agreement)
{
    const double least = best->outcomes[best->start].loss;
    size_t count = 0;
    for (size_t i = 0; i < best->n_done; i++)
        count += best->outcomes[i].loss <= least + agreement * fabs(least);
    return count;
}

static mw_status keep_best(mw_run *run, void *state, size_t start, mw_bytes output, bool *enough)
{
    (void)run;
    const mw_starts *starts = ((contest *)state)->starts;
    mw_best_start *best = ((contest *)state)->best;
    best->outcomes[best->n_done++] = *(const mw_iteration *)output.data;
    if (start == 0 || best->outcomes[start].loss < best->outcomes[best->start].loss) {
        best->start = start;
        memcpy(best->model, (const char *)output.data + MODEL_OFFSET, starts->model_size);
    }
    best->n_agreeing = count_agreeing(best, starts->agreement);
    *enough = starts->enough_agreeing > 0 && best->n_agreeing >= starts->enough_agreeing;
    *enough |= starts->good_enough > 0 && best->n_agreeing >= 2 &&
               best->outcomes[best->start].loss <= starts->good_enough;
    return MW_OK;
}

mw_status mw_best_of_starts(mw_run *run, const mw_starts *starts, mw_best_start *best)
{
    *best = (mw_best_start){0};
    MW_ASSIGN_OR_RETURN(best->model, mw_allocate(run, &run->scratch, starts->model_size, 1, false));
    MW_NEW(run, best->outcomes, starts->count);
    const mw_tasks tasks = {
        .name = "starts", .count = starts->count, .work = run_start, .problem = starts};
    return mw_run_tasks(run, &tasks, keep_best, &(contest){starts, best});
}

mw_status mw_add_starts_table(mw_run *run, const mw_iteration *outcomes, size_t count)
{
    int32_t *numbers, *iterations, *converged;
    double *losses;
    MW_NEW(run, numbers, count);
    MW_NEW(run, iterations, count);
    MW_NEW(run, converged, count);
    MW_NEW(run, losses, count);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (int32_t)i;
        losses[i] = outcomes[i].loss;
        iterations[i] = outcomes[i].count;
        converged[i] = outcomes[i].converged;
    }
    MW_TRY(mw_begin_table(run, "starts", count));
    MW_TRY(mw_add_integer_column(run, "start", numbers, 1));
    MW_TRY(mw_add_column(run, "loss", losses, 1));
    MW_TRY(mw_add_integer_column(run, "iterations", iterations, 0));
    return mw_add_text_column(run, "converged", converged, MW_LABELS_OF("no", "yes"));
}

mw_status mw_report_starts(mw_run *run, const mw_best_start *starts, double total_ss)
{
    const mw_iteration *best = &starts->outcomes[starts->start];
    const bool has_fit = total_ss > 0;
    MW_TRY(mw_add_starts_table(run, starts->outcomes, starts->n_done));
    if (has_fit) {
        double *fits;
        MW_NEW(run, fits, starts->n_done);
        for (size_t i = 0; i < starts->n_done; i++)
            fits[i] = 1 - starts->outcomes[i].loss / total_ss;
        MW_TRY(mw_add_column(run, "fit", fits, 1));
    }
    MW_TRY(mw_add_count(run, "starts", starts->n_done));
    MW_TRY(mw_add_count(run, "starts_at_best", starts->n_agreeing));
    MW_TRY(mw_add_count(run, "iterations", (size_t)best->count));
    MW_TRY(mw_add_flag(run, "converged", best->converged));
    MW_TRY(mw_add_procedure(run, "The best of %zu start%s was kept; %zu reached it, and it %s.",
                            starts->n_done, mw_plural(starts->n_done), starts->n_agreeing,
                            best->converged ? "converged" : "had not converged"));
    if (!best->converged)
        MW_TRY(mw_warn(run,
                       "The fit was still improving when it was stopped. Unless the solution is "
                       "degenerate, allow more --iterations."));
    return mw_add_view(
        run, &(mw_view){
                 .kind = "starts",
                 .title = has_fit ? "Fit of every start" : "Loss of every start",
                 .caption = "When several starts share the best result, a better one is unlikely.",
                 .tables = MW_LABELS_OF("starts"),
                 .settings = MW_SETTINGS({"y", .text = has_fit ? "fit" : "loss"},
                                         {"maximise", .text = has_fit ? "true" : NULL}),
             });
}

mw_status mw_count_starts(mw_run *run, int fallback, size_t *count)
{
    const int starts = run->common->starts.given ? run->common->starts.value : fallback;
    *count = (size_t)starts;
    if (!run->draft)
        return MW_OK;
    return mw_record_option(run, (mw_value){"starts", MW_VALUE_INTEGER, .number = starts});
}
