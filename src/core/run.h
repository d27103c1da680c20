/* A run is one thread's view of a job: its scratch memory, random stream and error message. Each
 * task and each block of a parallel loop gets a run of its own. */
#pragma once

#include "core/arena.h"
#include "core/random.h"
#include "manyway/manyway.h"

#define MW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define MW_COUNT(array) (sizeof(array) / sizeof *(array))
#define MW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MW_MAX(a, b) ((a) > (b) ? (a) : (b))

#define MW_TRY(call)                                                                               \
    do {                                                                                           \
        const mw_status mw_tried = (call);                                                         \
        if (mw_tried != MW_OK)                                                                     \
            return mw_tried;                                                                       \
    } while (0)

typedef enum mw_kernel_set {
    MW_KERNELS_PORTABLE,
    MW_KERNELS_AVX2,
    MW_KERNELS_AVX512
} mw_kernel_set;

struct mw_run {
    mw_random random;
    const mw_common_options *common;
    const mw_result *fitted; /* while predicting: the result to predict from */
    mw_kernel_set kernels;
    int n_threads;
    int worker; /* below n_threads, and unlike that of any block of this loop that runs meanwhile */

    /* The rest belongs to the core. */
    mw_arena scratch;
    mw_error *error;
    struct mw_job *job;
    struct mw_loop *loop; /* that this run is a step of */
    size_t step;
    struct mw_draft *draft; /* the result so far; tasks and blocks have none */
    double progress_share, progress_made;
    uint64_t path;     /* a hash of the tasks that it lies within; 0 within a block */
    size_t n_rounds;   /* of tasks, that it has run */
    bool is_outermost; /* no other task runs beside it */
};

/* Calls `work` with a new run, under the C locale, and frees that run's memory afterwards. Every
 * public entry point goes through here. `common` and `host` may be NULL. */
mw_status mw_with_run(const mw_common_options *common, const mw_host *host, mw_error *error,
                      mw_status (*work)(mw_run *run, void *argument), void *argument);

/* `common` for a call that is too small for threads. */
#define MW_ONE_THREAD (&(const mw_common_options){.threads = {true, 1}})

/* Errors. A message names the place, the cause and the remedy. */
void mw_set_message(mw_run *run, const char *format, ...) MW_PRINTF(2);
#define mw_fail(run, status, ...) (mw_set_message(run, __VA_ARGS__), (status))

/* Scratch memory, aligned to MW_ALIGNMENT. It lasts until the run (task, block or fit) ends. */
void *mw_allocate(mw_run *run, mw_arena *arena, size_t count, size_t size, bool zeroed);
void *mw_reallocate(mw_run *run, mw_arena *arena, void *memory, size_t count, size_t size);

#define MW_ASSIGN_OR_RETURN(pointer, allocation)                                                   \
    do {                                                                                           \
        void *const mw_allocated = (allocation);                                                   \
        if (!mw_allocated)                                                                         \
            return MW_NO_MEMORY;                                                                   \
        (pointer) = mw_allocated;                                                                  \
    } while (0)

/* Each points `pointer` at `count` elements, or returns MW_NO_MEMORY from the caller.
 * MW_NEW zeroes them. MW_RESIZE keeps the old ones, takes NULL, and leaves new ones unset. */
#define MW_NEW(run, pointer, count)                                                                \
    MW_ASSIGN_OR_RETURN(pointer, mw_allocate(run, &(run)->scratch, count, sizeof *(pointer), true))
#define MW_NEW_UNSET(run, pointer, count)                                                          \
    MW_ASSIGN_OR_RETURN(pointer, mw_allocate(run, &(run)->scratch, count, sizeof *(pointer), false))
#define MW_RESIZE(run, pointer, count)                                                             \
    MW_ASSIGN_OR_RETURN(pointer,                                                                   \
                        mw_reallocate(run, &(run)->scratch, pointer, count, sizeof *(pointer)))

/* a * b, or SIZE_MAX, which no allocation accepts, if that overflows. */
static inline size_t mw_times(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

/* To give memory back early: one allocation, or all that were made since a mark. */
static inline void mw_release(mw_run *run, const void *memory)
{
    mw_arena_release(&run->scratch, memory);
}

static inline size_t mw_mark(const mw_run *run)
{
    return run->scratch.n_made;
}

static inline void mw_rewind(mw_run *run, size_t mark)
{
    mw_arena_rewind(&run->scratch, mark);
}

/* Fails with MW_INTERRUPTED once the work should be dropped. It costs some 30 ns: call it at least
 * every 0.1 s of work. Parallel loops, tasks and mw_record_loss call it themselves. */
mw_status mw_poll(mw_run *run);

/* Whether --time-limit has passed. A true answer makes the result say that it was cut short. */
bool mw_out_of_time(mw_run *run);

/* Names what the fit is doing, for the progress line. The driver does so for its tasks. */
void mw_begin_stage(mw_run *run, const char *name);

/* Reports how much of this run's stage or task is done, from 0 to 1. */
void mw_report_progress(mw_run *run, double share_done);

/* Seconds on a steady clock. */
double mw_now(void);
