/* LIBLINEAR and LIBSVM print, share rand() and check no allocation. The build renames those calls
 * in our copies (shelter.txt) to the ones here, which also spares every start the C++ library. */
#include "methods/prediction/documents/shelter.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define ALIAS(name) __attribute__((alias(#name)))

typedef struct shelter {
    mw_run *run;
    mw_status status;
    jmp_buf escape;
} shelter;

/* Set only during a call, which stays on its thread. */
static _Thread_local shelter *current;

static _Noreturn void abandon(mw_status status)
{
    current->status = status;
    longjmp(current->escape, 1);
}

static void *checked(void *memory)
{
    if (!memory)
        abandon(MW_NO_MEMORY);
    return memory;
}

static void *take(size_t size)
{
    return checked(mw_allocate(current->run, &current->run->scratch, size, 1, false));
}

static void give_back(void *memory)
{
    mw_release(current->run, memory);
}

static int poll_instead(void)
{
    const mw_status status = mw_poll(current->run);
    if (status != MW_OK)
        abandon(status);
    return 0;
}

static void give_up(void)
{
    abandon(mw_fail(current->run, MW_NO_MEMORY, "out of memory: use fewer documents"));
}

void *sheltered_calloc(size_t count, size_t size)
{
    return checked(mw_allocate(current->run, &current->run->scratch, count, size, true));
}

void *sheltered_realloc(void *memory, size_t size)
{
    return checked(mw_reallocate(current->run, &current->run->scratch, memory, size, 1));
}

int sheltered_rand(void)
{
    return (int)(mw_random_bits(&current->run->random) & RAND_MAX);
}

void *sheltered_malloc(size_t size) ALIAS(take);
void *sheltered_new(size_t size) ALIAS(take);
void *sheltered_new_array(size_t size) ALIAS(take);
void sheltered_free(void *memory) ALIAS(give_back);
void sheltered_delete(void *memory) ALIAS(give_back);
void sheltered_delete_array(void *memory) ALIAS(give_back);
int sheltered_fputs(void) ALIAS(poll_instead);
int sheltered_fflush(void) ALIAS(poll_instead);
int sheltered_fprintf(void) ALIAS(poll_instead);
void sheltered_bad_length(void) ALIAS(give_up);
void sheltered_pure_virtual(void) ALIAS(give_up);
void sheltered_personality(void) ALIAS(give_up);
FILE *const sheltered_stdout = NULL, *const sheltered_stderr = NULL;

/* Nothing is thrown or cast, so nothing reads these. */
const void *const sheltered_class_type[3] = {0}, *const sheltered_subclass_type[3] = {0};

static void enter(shelter *call, void (*work)(void *argument), void *argument)
{
    if (!setjmp(call->escape))
        work(argument);
}

mw_status mw_call_sheltered(mw_run *run, void (*work)(void *argument), void *argument)
{
    shelter call = {.run = run}, *outer = current;
    current = &call;
    enter(&call, work, argument);
    current = outer;
    return call.status;
}
