/* A round of tasks among machines. Each machine combines all outputs in order, as it would alone,
 * so all of them reach the same state, or the same error. */
#include "core/job.h"
#include "core/round.h"

#include <string.h>

/* Batches grow until they last this long, which makes the cost of a trade negligible. */
#define BATCH_SECONDS 0.1

typedef struct trader {
    mw_round *round;
    mw_trade trade;
    mw_batch batch;
    mw_error failure; /* of a task in the batch */
    bool enough;
} trader;

static mw_status combine_received(mw_run *run, trader *self, const mw_trade_reply *reply)
{
    const mw_round *round = self->round;
    for (size_t i = 0; i < reply->n_outputs && !self->enough; i++) {
        const mw_task_output *received = &reply->outputs[i];
        if (received->status != MW_OK) {
            memcpy(run->error, received->bytes, sizeof *run->error);
            return received->status;
        }
        char *aligned;
        MW_NEW_UNSET(run, aligned, received->size);
        memcpy(aligned, received->bytes, received->size);
        MW_TRY(round->combine(run, round->state, round->tasks->first + self->trade.n_seen++,
                              (mw_bytes){aligned, received->size}, &self->enough));
        mw_release(run, aligned);
    }
    mw_report_progress(run, (double)self->trade.n_seen / (double)self->trade.n_tasks);
    return MW_OK;
}

/* A task's failure is its output: it counts only if the tasks before it are not enough. */
static mw_status work_off(mw_run *run, trader *self, size_t begin, size_t count)
{
    self->batch = (mw_batch){.round = self->round, .begin = begin};
    const mw_status status = mw_run_batch(run, &self->batch, count);
    if (status == MW_INTERRUPTED || status == MW_NO_MEMORY)
        return status;
    self->failure = *run->error;
    mw_task_output *given;
    MW_NEW(run, given, count);
    self->trade.given = given;
    for (self->trade.n_given = 0; self->trade.n_given < count;) {
        const size_t i = self->trade.n_given++;
        const mw_bytes output = self->batch.slots[i].output;
        given[i] = (mw_task_output){begin + i, MW_OK, output.size, output.data};
        if (status != MW_OK && i == self->batch.loop.failed_step) {
            given[i] = (mw_task_output){begin + i, status, sizeof self->failure, &self->failure};
            break;
        }
    }
    return MW_OK;
}

static void discard_batch(mw_run *run, trader *self)
{
    mw_free_batch(run, &self->batch);
    mw_release(run, self->trade.given);
    self->batch = (mw_batch){0};
    self->trade.given = NULL;
    self->trade.n_given = 0;
}

static mw_status trade_until_done(mw_run *run, trader *self)
{
    const mw_task_exchange *exchange = run->job->host.exchange;
    for (;;) {
        mw_trade_reply reply;
        MW_TRY(mw_poll(run));
        MW_TRY(exchange->trade(exchange->user, &self->trade, &reply, run->error));
        discard_batch(run, self);
        MW_TRY(combine_received(run, self, &reply));
        if (self->enough || self->trade.n_seen == self->trade.n_tasks)
            return MW_OK;
        if (reply.begin == reply.end)
            continue;
        const double started = mw_now();
        MW_TRY(work_off(run, self, reply.begin, reply.end - reply.begin));
        if (mw_now() - started < BATCH_SECONDS)
            self->trade.n_wanted = MW_MAX(self->trade.n_wanted, 2 * (reply.end - reply.begin));
    }
}

mw_status mw_share_round(mw_run *run, mw_round *round)
{
    trader self = {round, {round->number, round->tasks->count, .n_wanted = (size_t)run->n_threads}};
    const mw_status status = trade_until_done(run, &self);
    discard_batch(run, &self);
    return status;
}
