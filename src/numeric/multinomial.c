#include "numeric/multinomial.h"

#include "numeric/sampling.h"

#include <cblas.h>
#include <stdbool.h>
#include <string.h>

/* A binomial draw takes as long as this many from an urn. */
enum { DRAWS_A_BINOMIAL = 16, MOST_IN_URN = 256 };

static double sum_of(const double *values, size_t count)
{
    return count == 1 ? *values : cblas_dasum((int)count, values, 1);
}

/* False, with nothing done, unless the values are small whole numbers and the cases few. */
static bool draw_from_urn(mw_random *random, double *values, size_t count, unsigned n_cases)
{
    uint8_t urn[(MOST_IN_URN + 1) * DRAWS_A_BINOMIAL];
    const size_t room = DRAWS_A_BINOMIAL * count;
    size_t n_balls = 0;
    if (count > MOST_IN_URN || n_cases > room)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (values[i] > (double)(room - n_balls) || values[i] != (double)(int)values[i])
            return false;
        const size_t end = n_balls + (size_t)values[i];
        for (; n_balls < end; n_balls += DRAWS_A_BINOMIAL)
            memset(urn + n_balls, (int)i, DRAWS_A_BINOMIAL);
        n_balls = end;
    }
    memset(values, 0, count * sizeof *values);
    for (unsigned left = n_balls > 0 ? n_cases : 0; left > 0; left--)
        values[urn[mw_random_below(random, n_balls)]]++;
    return true;
}

/* The cases are split between two halves, until an urn can take a part. */
void mw_redraw_counts(mw_random *random, double *values, size_t count, unsigned n_cases)
{
    if (n_cases == 0) {
        memset(values, 0, count * sizeof *values);
    } else if (count == 1) {
        *values = n_cases;
    } else if (count > 1 && !draw_from_urn(random, values, count, n_cases)) {
        const size_t half = count / 2;
        const double first = sum_of(values, half), second = sum_of(values + half, count - half);
        const unsigned taken =
            second > 0 ? mw_random_binomial(random, first / (first + second), n_cases) : n_cases;
        mw_redraw_counts(random, values, half, taken);
        mw_redraw_counts(random, values + half, count - half, n_cases - taken);
    }
}
