#include "methods/multiway/hiclas/work.h"

#include <stdlib.h>
#include <string.h>

static const double call_effort = 40.0;

static int by_value(const void *first, const void *second)
{
    const hc_observation *a = first, *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

static mw_status sort_observations(mw_run *run, hc_problem *problem)
{
    const hc_unfolding *data = &problem->data[0];
    MW_NEW_UNSET(run, problem->sorted, mw_times(data->n_rows, data->n_cells));
    problem->n_sorted = 0;
    for (size_t row = 0; row < data->n_rows; row++) {
        for (size_t cell = 0; cell < data->n_cells; cell++) {
            const double value = *hc_value_at(data, row, cell);
            if (!isnan(value))
                problem->sorted[problem->n_sorted++] =
                    (hc_observation){value, (uint32_t)row, (uint32_t)cell};
        }
    }
    qsort(problem->sorted, problem->n_sorted, sizeof *problem->sorted, by_value);
    return MW_OK;
}

mw_status mw_hc_load_data(mw_run *run, const int32_t *picks, hc_problem *problem)
{
    const hc_shape *shape = &problem->shape;
    MW_TRY(mw_hc_unfold(run, problem->cells, shape, picks, shape->n_modes, problem->data));
    if (problem->l1 && problem->cells->values && shape->core_kind == HC_FREE_CORE &&
        !hc_has_short_scale(problem))
        MW_TRY(sort_observations(run, problem));
    return MW_OK;
}

mw_status mw_hc_load_layers(mw_run *run, hc_problem *problem)
{
    /* A fixed core may hold values above the highest layer. */
    if (!hc_has_short_scale(problem) || problem->sum || problem->core_rules.fixed)
        return MW_OK;
    for (int n = 0; n < problem->shape.n_modes; n++)
        MW_TRY(mw_hc_layer_ratings(run, &problem->data[n], (size_t)hc_top_rating(problem),
                                   &problem->layers[n]));
    return MW_OK;
}

void mw_hc_clear_model(hc_work *work)
{
    const double *fixed = work->problem->core_rules.fixed;
    memset(work->model.core, 0, work->shape->model_size);
    for (size_t t = 0; t < work->shape->n_terms; t++)
        if (!hc_term_is_free(work->problem, t))
            work->model.core[t] = fixed ? fixed[t] : 1.0;
}

static mw_status new_vectors(mw_run *run, size_t count, size_t width, hc_vector *vectors)
{
    MW_NEW(run, vectors->bits, mw_times(count, width));
    return MW_OK;
}

mw_status mw_hc_begin_work(mw_run *run, const hc_problem *problem, hc_work *work)
{
    const hc_shape *shape = &problem->shape;
    *work = (hc_work){.run = run, .problem = problem, .shape = shape};
    size_t longest = 0, widest = 0;
    for (int n = 0; n < shape->n_modes; n++) {
        const bool is_layered = problem->layers[n].bits;
        const hc_unfolding *data = is_layered ? &problem->layers[n] : &problem->data[n];
        work->rows[n] = (hc_rows){data, shape->rank[n], .sum = problem->sum, .l1 = problem->l1,
                                  .n_layers = is_layered ? (size_t)hc_top_rating(problem) : 1};
        MW_TRY(new_vectors(run, (size_t)shape->rank[n], data->width, &work->rows[n].basis));
        longest = MW_MAX(longest, hc_padded(shape->extent[n]));
        widest = MW_MAX(widest, data->width);
    }
    MW_NEW(run, work->losses, longest);
    MW_NEW(run, work->missed, longest);
    MW_NEW(run, work->gains, longest);
    MW_NEW(run, work->members, HC_MAX_RANK * mw_words_for_bits(longest));
    MW_TRY(new_vectors(run, HC_CANDIDATES_AT_ONCE, widest, &work->room));
    MW_TRY(mw_hc_new_model(run, shape, &work->model));
    mw_hc_clear_model(work);
    return MW_OK;
}

/* One term's share of a basis vector: the outer product of its bundles in the other modes. */
typedef struct product {
    const hc_rows *rows;
    const hc_term *term;
    double value;
    hc_vector target;
    const uint64_t *members; /* of its bundle in the fastest mode */
    size_t n_words;
} product;

static void add_bits(const product *p, size_t offset)
{
    const size_t n_layers = MW_MIN(p->rows->n_layers, (size_t)(int)p->value);
    for (size_t layer = 0; layer < n_layers; layer++, offset += p->rows->data->n_cells) {
        uint64_t *target = p->target.bits + offset / 64;
        const size_t shift = offset % 64;
        for (size_t w = 0; w < p->n_words; w++) {
            const uint64_t spilt = p->members[w] >> 1 >> (63 - shift);
            target[w] |= p->members[w] << shift;
            if (spilt)
                target[w + 1] |= spilt;
        }
    }
}

static void add_values(const product *p, size_t offset)
{
    for (size_t w = 0; w < p->n_words; w++) {
        for (uint64_t rest = p->members[w]; rest; rest &= rest - 1) {
            double *cell = p->target.values + offset + 64 * w + mw_lowest_bit(rest);
            *cell = p->rows->sum ? *cell + p->value : MW_MAX(*cell, p->value);
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as there are modes */
static void add_product(const hc_work *work, const product *p, int level, size_t offset)
{
    const hc_unfolding *data = p->rows->data;
    if (level == 0) {
        (data->bits ? add_bits : add_values)(p, offset);
        return;
    }
    const int mode = data->other[level];
    for (size_t i = 0; i < work->shape->extent[mode]; i++)
        if (work->model.patterns[mode][i] >> p->term->bundle[mode] & 1U)
            add_product(work, p, level - 1, offset + i * data->stride[mode]);
}

void mw_hc_set_basis(hc_work *work, int mode, hc_pattern bundles)
{
    const hc_shape *shape = work->shape;
    const hc_rows *rows = &work->rows[mode];
    const size_t width = rows->data->width;
    const int fastest = rows->data->other[0];
    const size_t length = shape->extent[fastest], n_words = mw_words_for_bits(length);
    for (int p = 0; p < rows->rank; p++)
        if (bundles >> p & 1U)
            memset(rows->basis.bits + (size_t)p * width, 0, width * sizeof(uint64_t));

    const hc_pattern *patterns = work->model.patterns[fastest];
    hc_pattern packed = 0;
    for (size_t t = 0; t < shape->n_terms; t++) {
        const hc_term *term = &shape->terms[t];
        if (work->model.core[t] == 0.0 || !(bundles >> term->bundle[mode] & 1U))
            continue;
        const int inner = term->bundle[fastest];
        uint64_t *members = work->members + (size_t)inner * n_words;
        if (!(packed >> inner & 1U))
            MW_DISPATCH(work->run, mw_hc_pack)(patterns, length, inner, members);
        packed |= mw_bit((size_t)inner);
        const hc_vector target = {rows->basis.bits + term->bundle[mode] * width};
        add_product(work, &(product){rows, term, work->model.core[t], target, members, n_words},
                    rows->data->n_others - 1, 0);
        work->effort += call_effort + (double)work->problem->data[mode].width +
                        (double)rows->data->n_cells / 8.0;
    }
}

double mw_hc_pass_effort(const hc_problem *problem, int mode)
{
    const hc_unfolding *data = &problem->data[mode];
    return (double)(hc_padded(data->n_rows) * (data->width + 1)) / 16.0 + 10.0;
}

double mw_hc_loss(hc_work *work, int mode)
{
    const hc_rows *rows = &work->rows[mode];
    mw_hc_set_basis(work, mode, HC_ALL_BUNDLES);
    MW_DISPATCH(work->run, mw_hc_measure)
    (rows, work->model.patterns[mode], work->losses, work->missed);
    work->effort += (2 + rows->rank) * mw_hc_pass_effort(work->problem, mode);
    return MW_DISPATCH(work->run, mw_hc_total)(work->losses, rows->data->n_rows);
}

size_t mw_hc_violations(const hc_work *work)
{
    const hc_shape *shape = work->shape;
    size_t count = mw_hc_count_core_violations(shape, &work->problem->core_rules, work->model.core);
    for (int n = 0; n < shape->n_modes; n++)
        count += mw_hc_count_violations(shape, &work->problem->rules[n], work->model.patterns[n],
                                        shape->extent[n]);
    return count;
}

double mw_hc_penalty(const hc_problem *problem)
{
    double worst = problem->cells->largest > 0.0 ? problem->cells->largest : 1.0;
    for (size_t t = 0; problem->core_rules.fixed && t < problem->shape.n_terms; t++)
        worst = fmax(worst, problem->core_rules.fixed[t]);
    if (problem->sum)
        worst *= (double)problem->shape.n_terms;
    const double n_cells = (double)(problem->data[0].n_rows * problem->data[0].n_cells);
    return (n_cells + 1.0) * (problem->l1 ? worst : worst * worst);
}

double mw_hc_objective(hc_work *work)
{
    const size_t n_violations = mw_hc_violations(work);
    const double loss = mw_hc_loss(work, 0);
    return n_violations ? loss + (double)n_violations * mw_hc_penalty(work->problem) : loss;
}
