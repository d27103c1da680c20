/* Choosing the rows that stand for a long table. */
#include "report/reduce.h"

#include <glib.h>
#include <string.h>

enum { N_BUCKETS = 1 << 16, FEWEST_SERIES = 30 };

static uint64_t scramble(uint64_t bits)
{
    for (int round = 0; round < 2; round++)
        bits = (bits ^ (bits >> 32U)) * UINT64_C(0x9E3779B97F4A7C15);
    return bits >> 32U;
}

static size_t bucket_of(const mw_column *series, size_t row)
{
    uint64_t bits = 0;
    if (series->codes)
        bits = (uint32_t)series->codes[row];
    else
        memcpy(&bits, &series->numbers[row], sizeof bits);
    return scramble(bits) % N_BUCKETS;
}

/* Series are hashed into buckets, and those in the first buckets are kept. Gives the number of
 * those buckets, and of their rows. */
static size_t choose_buckets(size_t n_rows, const mw_column *series, size_t limit, size_t *n_kept)
{
    g_autofree size_t *sizes = g_new0(size_t, N_BUCKETS);
    for (size_t row = 0; row < n_rows; row++)
        sizes[bucket_of(series, row)]++;

    size_t n_buckets = 0;
    *n_kept = 0;
    for (size_t n_series = 0; n_buckets < N_BUCKETS; n_buckets++) {
        if (n_series >= FEWEST_SERIES && *n_kept + sizes[n_buckets] > limit)
            break;
        *n_kept += sizes[n_buckets];
        n_series += sizes[n_buckets] > 0;
    }
    return n_buckets;
}

/* The first rows, then one from each of equal stretches: at a scrambled place within it, so that
 * the sample does not fall in step with a period in the table. */
static void spread(size_t n_rows, size_t count, size_t *rows)
{
    const size_t head = MIN(count, MW_REPORT_FIRST_ROWS);
    for (size_t i = 0; i < head; i++)
        rows[i] = i;
    for (size_t i = head; i < count; i++) {
        const size_t from = (i - head) * (n_rows - head) / (count - head);
        const size_t to = (i + 1 - head) * (n_rows - head) / (count - head);
        rows[i] = head + from + scramble(i) % (to - from);
    }
}

size_t mw_report_sample(size_t n_rows, const mw_column *series, size_t limit, size_t *rows)
{
    if (!series || n_rows <= limit) {
        spread(n_rows, MIN(n_rows, limit), rows);
        return MIN(n_rows, limit);
    }
    size_t n_kept = 0;
    const size_t n_buckets = choose_buckets(n_rows, series, limit, &n_kept);
    const size_t count = MIN(n_kept, limit);
    spread(n_kept, count, rows);

    /* From places among the kept series' rows to places in the table. */
    for (size_t row = 0, place = 0, i = 0; i < count; row++)
        if (bucket_of(series, row) < n_buckets && place++ == rows[i])
            rows[i++] = row;
    return count;
}
