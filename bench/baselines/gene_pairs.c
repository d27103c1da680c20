/* The peer: a plain loop over all pairs at t = 1. Its arguments are a file of doubles, which holds
 * each gene's values with the negative cases first, and the numbers of genes, negatives and
 * positives. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double share_at_least(const double *a, const double *b, long count)
{
    long n_at_least = 0;
    for (long s = 0; s < count; s++)
        n_at_least += a[s] >= b[s];
    return (double)n_at_least / (double)count;
}

int main(int n_arguments, char **arguments)
{
    FILE *file = n_arguments == 5 ? fopen(arguments[1], "rb") : NULL;
    if (!file)
        return 1;
    const long n_genes = atol(arguments[2]), n_negatives = atol(arguments[3]);
    const long n_positives = atol(arguments[4]), n_cases = n_negatives + n_positives;
    double *x = calloc(n_genes * n_cases, sizeof *x), best = 0;
    if (!x || fread(x, sizeof *x * n_cases, n_genes, file) != (size_t)n_genes)
        return 1;
    const clock_t began = clock();
    for (const double *a = x; a < x + n_genes * n_cases; a += n_cases)
        for (const double *b = a + n_cases; b < x + n_genes * n_cases; b += n_cases) {
            const double score =
                fabs(share_at_least(a + n_negatives, b + n_negatives, n_positives) -
                     share_at_least(a, b, n_negatives));
            best = score > best ? score : best;
        }
    printf("{\"seconds\": %f, \"score\": %.9f}\n", (double)(clock() - began) / CLOCKS_PER_SEC,
           best);
    return 0;
}
