#include "coordinator.h"

#include "message.h"

#include <string.h>

typedef struct round_log {
    uint64_t number;
    size_t n_tasks;
    mw_task_output *outputs; /* `bytes` is NULL until one has come */
    size_t n_handed_out;
    size_t n_ready; /* outputs that have all come, from the first on */
} round_log;

typedef struct rank_state {
    round_log *round; /* that it traded in last */
    mw_trade trade;
    bool awaits_reply;
} rank_state;

typedef struct ledger {
    coordinator *self;
    GQueue rounds; /* oldest first */
    rank_state *ranks;
} ledger;

static void fail(coordinator *self, mw_status status, const mw_error *error)
{
    self->status = status;
    memcpy(&self->error, error, sizeof self->error);
    self->has_failed = true;
}

static void free_round(void *log)
{
    round_log *round = log;
    for (size_t task = 0; task < round->n_tasks; task++)
        g_free((void *)round->outputs[task].bytes);
    g_free(round->outputs);
    g_free(round);
}

static void recall_outputs(coordinator *self, round_log *round)
{
    const mw_task_store *store = self->store;
    for (size_t task = 0; store && task < round->n_tasks; task++) {
        const size_t size = store->find(store->user, round->number, task);
        if (size == SIZE_MAX)
            continue;
        void *bytes = g_malloc(size + 1);
        round->outputs[task] = (mw_task_output){task, MW_OK, size, bytes};
        mw_error error;
        const mw_status status = store->recall(store->user, round->number, task, bytes, &error);
        if (status != MW_OK)
            fail(self, status, &error);
    }
}

static round_log *find_round(ledger *book, const mw_trade *trade)
{
    for (const GList *link = book->rounds.tail; link; link = link->prev)
        if (((round_log *)link->data)->number == trade->round)
            return link->data;
    round_log *round = g_new(round_log, 1);
    *round = (round_log){trade->round, trade->n_tasks, g_new0(mw_task_output, trade->n_tasks)};
    recall_outputs(book->self, round);
    g_queue_push_tail(&book->rounds, round);
    return round;
}

/* Every rank passes through every round, so none returns to one that lies before them all. */
static void forget_past_rounds(ledger *book)
{
    for (;; free_round(g_queue_pop_head(&book->rounds)))
        for (int rank = 0; rank < book->self->n_ranks; rank++)
            if (!book->ranks[rank].round || book->ranks[rank].round == book->rounds.head->data)
                return;
}

static void log_output(coordinator *self, round_log *round, const mw_task_output *output)
{
    round->outputs[output->task] = *output;
    round->outputs[output->task].bytes =
        memcpy(g_malloc(output->size + 1), output->bytes, output->size);
    if (!self->store || output->status != MW_OK)
        return;
    mw_error error;
    const mw_status status = self->store->keep(self->store->user, round->number, output, &error);
    if (status != MW_OK)
        fail(self, status, &error);
}

static void note_trade(ledger *book, const message *received)
{
    round_log *round = find_round(book, &received->trade);
    for (size_t i = 0; i < received->trade.n_given; i++)
        log_output(book->self, round, &received->trade.given[i]);
    while (round->n_ready < round->n_tasks && round->outputs[round->n_ready].bytes)
        round->n_ready++;
    book->ranks[received->rank] = (rank_state){round, received->trade, true};
    forget_past_rounds(book);
}

/* Shares shrink towards the end of a round, so that the ranks finish together. */
static void hand_out(round_log *round, size_t n_wanted, int n_ranks, message *reply)
{
    while (round->n_handed_out < round->n_tasks && round->outputs[round->n_handed_out].bytes)
        round->n_handed_out++;
    const size_t n_left = round->n_tasks - round->n_handed_out;
    const size_t share = MIN(n_wanted, (n_left + (size_t)n_ranks - 1) / (size_t)n_ranks);
    reply->begin = reply->end = round->n_handed_out;
    while (reply->end < reply->begin + share && !round->outputs[reply->end].bytes)
        reply->end++;
    round->n_handed_out = reply->end;
}

/* Once a later round is open, the outputs so far were enough, and no more tasks are needed. */
static void reply_if_possible(ledger *book, int rank)
{
    rank_state *state = &book->ranks[rank];
    round_log *round = state->round;
    message reply = {REPLY, .trade = {.n_given = round->n_ready - state->trade.n_seen,
                                      .given = round->outputs + state->trade.n_seen}};
    if (round == book->rounds.tail->data)
        hand_out(round, state->trade.n_wanted, book->self->n_ranks, &reply);
    if (reply.trade.n_given == 0 && reply.begin == reply.end)
        return;
    send_message(rank, &reply);
    state->awaits_reply = false;
}

void *coordinate(void *self)
{
    ledger book = {.self = self, .ranks = g_new0(rank_state, ((coordinator *)self)->n_ranks)};
    for (int n_finished = 0; n_finished < book.self->n_ranks && !book.self->has_failed;) {
        message received;
        if (!receive_message(false, &received))
            continue;
        if (received.kind == TRADE)
            note_trade(&book, &received);
        else if (received.trade.given->status != MW_OK)
            fail(book.self, received.trade.given->status, received.trade.given->bytes);
        n_finished += received.kind == FINISHED;
        free_message(&received);
        for (int rank = 0; rank < book.self->n_ranks && !book.self->has_failed; rank++)
            if (book.ranks[rank].awaits_reply)
                reply_if_possible(&book, rank);
    }
    g_queue_clear_full(&book.rounds, free_round);
    g_free(book.ranks);
    return NULL;
}
