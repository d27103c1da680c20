/* Three discrepancies, each computed on the real errors and on errors drawn from the model:
 * a chi-square of the elements' error counts; one of the errors that pairs of elements share; and
 * how far the errors' split into missed and extra ones is from the expected. */
#include "methods/multiway/hiclas/sampler.h"

enum { MOST_PAIRED_ELEMENTS = 48, RATE_BITS = 24 };

/* Keeps a chi-square's terms finite. */
static const double least_expected = 0.5;

typedef struct errors {
    uint64_t *kept; /* the errors of the paired elements */
    double kept_counts[MOST_PAIRED_ELEMENTS];
    double uneven, lopsided;
} errors;

/* Each bit is set with probability `rate`, by that number's binary digits from the last. */
static uint64_t draw_word(mw_random *random, double rate)
{
    const uint32_t digits = (uint32_t)(rate * (1U << RATE_BITS));
    uint64_t word = 0;
    for (int k = 0; k < RATE_BITS; k++)
        word = digits >> k & 1U ? word | mw_random_bits(random) : word & mw_random_bits(random);
    return word;
}

static void add_element(hc_sampler *s, int mode, size_t row, size_t slot, bool replicate, errors *e)
{
    hc_work *work = &s->work;
    mw_random *random = &work->run->random;
    const hc_unfolding *data = &work->problem->data[mode];
    double counts[2] = {0}, expected[2] = {0};
    for (size_t w = 0; w < data->width; w++) {
        const uint64_t ones = hc_word_at(data, row, w)[0],
                       zeros = hc_word_at(data, row, w)[HC_TILE];
        const uint64_t fitted = work->room.bits[w];
        const uint64_t cells[2] = {(ones | zeros) & ~fitted, (ones | zeros) & fitted};
        uint64_t all = 0;
        for (int k = 0; k < 2; k++) {
            const uint64_t wrong =
                cells[k] & (replicate ? draw_word(random, s->rate[k]) : ones ^ fitted);
            counts[k] += mw_count_bits(wrong);
            expected[k] += s->rate[k] * mw_count_bits(cells[k]);
            all |= wrong;
        }
        e->kept[slot * data->width + w] = all;
    }
    const double excess[2] = {counts[0] - expected[0], counts[1] - expected[1]};
    e->kept_counts[slot] = counts[0] + counts[1];
    e->uneven += pow(excess[0] + excess[1], 2) / (expected[0] + expected[1] + least_expected);
    e->lopsided += excess[0] - excess[1];
}

static double linked_errors(const hc_unfolding *data, const errors *e, size_t n_kept)
{
    double chi_square = 0.0;
    for (size_t i = 0; i < n_kept; i++) {
        for (size_t j = 0; j < i; j++) {
            const double expected = e->kept_counts[i] * e->kept_counts[j] / (double)data->n_cells;
            double shared = 0.0;
            for (size_t w = 0; w < data->width; w++)
                shared +=
                    mw_count_bits(e->kept[i * data->width + w] & e->kept[j * data->width + w]);
            chi_square += pow(shared - expected, 2) / (expected + least_expected);
        }
    }
    return chi_square;
}

static mw_status measure(hc_sampler *s, int mode, bool replicate, double *discrepancies)
{
    hc_work *work = &s->work;
    const hc_unfolding *data = &work->problem->data[mode];
    const size_t n_kept = MW_MIN(data->n_rows, MOST_PAIRED_ELEMENTS);
    errors e = {0};
    MW_NEW(work->run, e.kept, n_kept * data->width);
    /* Elements share slots, which leaves an even sample of them. */
    for (size_t row = 0; row < data->n_rows; row++) {
        MW_DISPATCH(work->run, mw_hc_reconstruct)
        (&work->rows[mode], work->model.patterns[mode][row], work->room);
        add_element(s, mode, row, row * n_kept / data->n_rows, replicate, &e);
    }
    discrepancies[HC_UNEVEN_ERRORS] = e.uneven;
    discrepancies[HC_LINKED_ERRORS] = linked_errors(data, &e, n_kept);
    discrepancies[HC_LOPSIDED_ERRORS] = fabs(e.lopsided);
    mw_release(work->run, e.kept);
    return mw_poll(work->run);
}

mw_status mw_hc_check_mode(hc_sampler *sampler, int mode, hc_check *checks)
{
    double observed[HC_N_CHECKS], replicated[HC_N_CHECKS];
    mw_hc_set_basis(&sampler->work, mode, HC_ALL_BUNDLES);
    MW_TRY(measure(sampler, mode, false, observed));
    MW_TRY(measure(sampler, mode, true, replicated));
    for (int k = 0; k < HC_N_CHECKS; k++) {
        checks[k].observed += observed[k];
        checks[k].replicated += replicated[k];
        checks[k].n_exceeding += replicated[k] == observed[k] ? 0.5 : replicated[k] > observed[k];
    }
    return MW_OK;
}
