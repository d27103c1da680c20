/* The fit is the slope of the convex hull under the cumulative sums. Pooling single values would
 * mispredict a branch for most of them, so the hull of every sixteenth sum is found first: no sum
 * above it can end a pool, and that is nearly all of them. */
#include "numeric/monotone.h"

#include "core/parallel.h"

enum { CHUNK = 16384, COARSE_STEP = 16 };

typedef struct mw_monotone_pool {
    double sum, weight;
    size_t end;
} pool;

typedef struct regression {
    const double *values, *weights;
    double *fitted;
    pool *pools; /* each chunk's own start at its first value's place, until they are joined */
    size_t n_pools;
} regression;

/* Returns the new height of the stack. */
static size_t push(pool *stack, size_t height, pool top)
{
    for (; height > 0 && stack[height - 1].sum * top.weight >= top.sum * stack[height - 1].weight;
         height--) {
        top.sum += stack[height - 1].sum;
        top.weight += stack[height - 1].weight;
    }
    stack[height] = top;
    return height + 1;
}

static double weight_at(const regression *r, size_t i)
{
    return r->weights ? r->weights[i] : 1;
}

static size_t pool_coarsely(const regression *r, size_t begin, size_t end, pool *stack)
{
    size_t height = 0;
    for (; begin < end; begin += COARSE_STEP) {
        pool step = {.end = MW_MIN(begin + COARSE_STEP, end)};
        for (size_t i = begin; i < step.end; i++) {
            step.sum += weight_at(r, i) * r->values[i];
            step.weight += weight_at(r, i);
        }
        height = push(stack, height, step);
    }
    return height;
}

static mw_status pool_chunk(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const regression *r = argument;
    pool coarse[CHUNK / COARSE_STEP], *stack = r->pools + begin;
    const size_t n_coarse = pool_coarsely(r, begin, end, coarse);
    size_t height = 0;
    for (size_t c = 0, i = begin; c < n_coarse; c++) {
        const double mean = coarse[c].sum / coarse[c].weight;
        double above_hull = 0, sum = 0, weight = 0;
        for (; i < coarse[c].end; i++) {
            above_hull += weight_at(r, i) * (r->values[i] - mean);
            sum += weight_at(r, i) * r->values[i];
            weight += weight_at(r, i);
            if (above_hull < 0 || i + 1 == coarse[c].end) {
                height = push(stack, height, (pool){sum, weight, i + 1});
                sum = weight = 0;
            }
        }
    }
    return MW_OK;
}

static void join_chunks(regression *r, size_t count)
{
    for (size_t begin = 0; begin < count; begin += CHUNK)
        for (size_t at = begin, done = begin; done < MW_MIN(begin + CHUNK, count); at++) {
            done = r->pools[at].end;
            r->n_pools = push(r->pools, r->n_pools, r->pools[at]);
        }
}

static mw_status spread_means(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const regression *r = argument;
    size_t at = 0;
    for (size_t high = r->n_pools - 1; at < high;) {
        const size_t middle = (at + high) / 2;
        if (r->pools[middle].end > begin)
            high = middle;
        else
            at = middle + 1;
    }
    for (size_t i = begin; i < end; at++) {
        const double mean = r->pools[at].sum / r->pools[at].weight;
        for (const size_t stop = MW_MIN(r->pools[at].end, end); i < stop; i++)
            r->fitted[i] = mean;
    }
    return MW_OK;
}

mw_status mw_allocate_monotone(mw_run *run, size_t count, mw_monotone_room **room)
{
    MW_NEW_UNSET(run, *room, count);
    return MW_OK;
}

mw_status mw_fit_monotone(mw_run *run, const double *values, const double *weights, size_t count,
                          mw_monotone_room *room, double *fitted)
{
    regression r = {.values = values, .weights = weights, .pools = room};
    r.fitted = fitted;
    MW_TRY(mw_parallel_for(run, count, CHUNK, pool_chunk, &r));
    join_chunks(&r, count);
    return mw_parallel_for(run, count, CHUNK, spread_means, &r);
}
