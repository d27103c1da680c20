/* OpenBLAS and GSL are linked in privately, so that their settings are ours alone and never those
 * of R or NumPy in the same process. This file fits them for life in a threaded library. */
#include "numeric/private_libraries.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/mman.h>

/* The linker sends OpenBLAS's calls for work buffers through the two wrappers below. */
void *blas_memory_alloc(int kind) __asm__("__real_blas_memory_alloc");
void blas_memory_free(void *buffer) __asm__("__real_blas_memory_free");
void *take_blas_buffer(int kind) __asm__("__wrap_blas_memory_alloc");
void return_blas_buffer(void *buffer) __asm__("__wrap_blas_memory_free");

/* OpenBLAS maps up to this much for a buffer, and has room for so many. */
enum { BUFFER_BYTES = 129 << 20, MOST_BUFFERS = 512 };

/* Its single-threaded build keeps its buffers in a table without a lock. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t returned;
    int n_mapped, n_taken;
} buffers = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0};

/* OpenBLAS would retry for ever if it could not. */
static bool can_map_buffer(void)
{
    void *probe =
        mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, BUFFER_BYTES) == 0;
}

void *take_blas_buffer(int kind)
{
    pthread_mutex_lock(&buffers.lock);
    while (buffers.n_taken > 0 && buffers.n_taken == buffers.n_mapped &&
           (buffers.n_mapped == MOST_BUFFERS || !can_map_buffer()))
        pthread_cond_wait(&buffers.returned, &buffers.lock);
    if (buffers.n_taken++ == buffers.n_mapped)
        buffers.n_mapped++;
    void *buffer = blas_memory_alloc(kind);
    pthread_mutex_unlock(&buffers.lock);
    return buffer;
}

void return_blas_buffer(void *buffer)
{
    pthread_mutex_lock(&buffers.lock);
    blas_memory_free(buffer);
    buffers.n_taken--;
    pthread_cond_signal(&buffers.returned);
    pthread_mutex_unlock(&buffers.lock);
}

static void lock_buffers(void)
{
    pthread_mutex_lock(&buffers.lock);
}

static void unlock_buffers(void)
{
    pthread_mutex_unlock(&buffers.lock);
}

static bool reserve_buffer(void)
{
    lock_buffers();
    const bool has_one = buffers.n_mapped > 0;
    unlock_buffers();
    if (!has_one && !can_map_buffer())
        return false;
    if (!has_one)
        return_blas_buffer(take_blas_buffer(0));
    return true;
}

mw_status mw_reserve_blas_buffer(mw_run *run)
{
    if (reserve_buffer())
        return MW_OK;
    return mw_fail(run, MW_NO_MEMORY,
                   "out of memory: linear algebra needs another %d MB of address space. Raise the "
                   "limit that `ulimit -v` shows",
                   BUFFER_BYTES / 1000000);
}

static __attribute__((constructor)) void prepare_libraries(void)
{
    gsl_set_error_handler_off(); /* the default aborts */
    pthread_atfork(lock_buffers, unlock_buffers, unlock_buffers);
    /* One buffer is mapped, and left untouched, before data can use up the address space. */
    reserve_buffer();
}
