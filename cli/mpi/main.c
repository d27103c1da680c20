/* manyway-mpi. Rank 0 is the ordinary command, and alone touches files. It sends the data to the
 * other ranks; then all run the same fit, and share its tasks. */
#include "../commands.h"
#include "../terminal.h"
#include "coordinator.h"
#include "front/carry.h"
#include "manyway/tokens.h"
#include "message.h"
#include "numeric/identity.h"

#include <mpi.h>
#include <pthread.h>

static struct {
    int rank, n_ranks;
    bool has_started; /* the fit, on the other ranks, which from then on only an abort can stop */
    bool has_finished;
} world;

typedef struct member {
    const mw_host *terminal;  /* on rank 0 */
    const coordinator *chief; /* on rank 0 */
    message reply;
} member;

static bool must_stop(void *user)
{
    const member *self = user;
    return self->chief &&
           (self->chief->has_failed || self->terminal->interrupted(self->terminal->user));
}

static void show_progress(void *user, const char *stage, double share)
{
    const mw_host *terminal = ((member *)user)->terminal;
    if (terminal && terminal->progress)
        terminal->progress(terminal->user, stage, share);
}

static mw_status trade(void *user, const mw_trade *offer, mw_trade_reply *reply, mw_error *error)
{
    member *self = user;
    free_message(&self->reply);
    send_message(0, &(message){TRADE, .trade = *offer});
    while (!receive_message(true, &self->reply))
        if (must_stop(self)) {
            g_strlcpy(error->message, "interrupted", sizeof error->message);
            return MW_INTERRUPTED;
        }
    const message *received = &self->reply;
    *reply = (mw_trade_reply){received->trade.n_given, received->trade.given, received->begin,
                              received->end};
    return MW_OK;
}

static mw_status fit_together(mw_run *run, analysis *job, member *self)
{
    mw_common_options *common = job->options;
    if (!common->threads.given)
        common->threads = (mw_maybe_integer){true, 1};
    const mw_task_exchange exchange = {self, trade};
    const mw_host host = {self, must_stop, show_progress, .exchange = &exchange,
                          .tokeniser = mw_mecab_tokeniser()};
    const mw_status status =
        mw_fit(job->method, job->data, job->options, &host, &job->result, run->error);
    free_message(&self->reply);
    return status;
}

static void report_end(mw_status status, const mw_error *error)
{
    const mw_task_output outcome = {.status = status, .size = sizeof *error, .bytes = error};
    send_message(0, &(message){FINISHED, .trade = {.n_given = 1, .given = &outcome}});
}

static mw_status share_data(mw_run *run, const char *path, const mw_data **data)
{
    mw_data *shared = (mw_data *)*data;
    if (world.rank != 0) {
        MW_NEW(run, shared, 1);
        shared->source = path;
        *data = shared;
    }
    return carry_data(run, &(carrier){broadcast, .receives = world.rank != 0}, shared);
}

static mw_status share_inputs(mw_run *run, analysis *job)
{
    uint64_t identity = mw_arithmetic_identity(run);
    broadcast(NULL, &identity, sizeof identity);
    if (identity != mw_arithmetic_identity(run))
        return mw_fail(
            run, MW_BAD_USAGE,
            "rank %d has another build of manyway, or the kernels of another kind of CPU, "
            "than rank 0, and so would give other numbers. Use one build on machines of "
            "one kind, or set MANYWAY_KERNELS and OPENBLAS_CORETYPE alike on all",
            world.rank);
    for (const data_argument *given = job->given.data; given < job->given.data + job->given.n_data;
         given++) {
        const mw_data *data = mw_option_data(given->row, given->values);
        MW_TRY(share_data(run, given->path, &data));
        mw_option_set_data(given->row, data, given->values);
    }
    return share_data(run, job->input, &job->data);
}

static mw_status lead(mw_run *run, analysis *job, const mw_host *terminal)
{
    if (((const mw_common_options *)job->options)->time_limit.given)
        return mw_fail(
            run, MW_BAD_USAGE,
            "manyway-mpi cannot take --time-limit, since its ranks must all do the same. "
            "Use the scheduler's limit with --checkpoint");
    MW_TRY(take_up_checkpoint(run, job));
    world.has_started = true;
    broadcast(NULL, &world.has_started, sizeof world.has_started);
    MW_TRY(share_inputs(run, job));

    coordinator chief = {world.n_ranks, checkpoint_store(job->checkpoint)};
    pthread_t thread;
    if (pthread_create(&thread, NULL, coordinate, &chief) != 0)
        return mw_fail(run, MW_NO_MEMORY, "out of memory: no thread could be started");
    const mw_status status = fit_together(run, job, &(member){terminal, &chief});
    if (!chief.has_failed)
        report_end(status, run->error);
    pthread_join(thread, NULL);
    world.has_finished = !chief.has_failed;
    *run->error = chief.error;
    return chief.status;
}

static mw_status follow(mw_run *run, void *argument)
{
    const mw_labels words = *(const mw_labels *)argument;
    __attribute__((cleanup(close_analysis))) analysis job = {0};
    MW_TRY(prepare_fit(run, mw_method_find(words.text[0]),
                       (mw_labels){words.count - 1, words.text + 1}, &job));
    MW_TRY(share_inputs(run, &job));
    const mw_status status = fit_together(run, &job, &(member){0});
    report_end(status, run->error);
    return MW_OK;
}

int main(int n_words, char **argv)
{
    int thread_support, exit_status = 0;
    MPI_Init_thread(&n_words, &argv, MPI_THREAD_MULTIPLE, &thread_support);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.n_ranks);
    mw_labels words = {(size_t)n_words - 1, (const char *const *)argv + 1};
    mw_error error = {"this MPI library does not support threads. Use Open MPI 4 or later"};
    if (thread_support != MPI_THREAD_MULTIPLE)
        MPI_Abort(MPI_COMM_WORLD, conclude(MW_BAD_USAGE, &error));

    if (world.rank == 0)
        exit_status = run_command(words, lead);
    if (world.rank == 0 && world.has_started && !world.has_finished)
        MPI_Abort(MPI_COMM_WORLD, exit_status);
    if (!world.has_started)
        broadcast(NULL, &world.has_started, sizeof world.has_started);
    if (world.rank != 0 && world.has_started) {
        /* Before the fit, rank 0 is not yet listening, so a rank tells of its failure itself. */
        const mw_status status = mw_with_run(MW_ONE_THREAD, NULL, &error, follow, &words);
        if (status != MW_OK)
            MPI_Abort(MPI_COMM_WORLD, conclude(status, &error));
    }
    /* Unlike MPI_Finalize, this waits for rank 0's writing without spinning. */
    broadcast(NULL, &(char){0}, 1);
    MPI_Finalize();
    return exit_status;
}
