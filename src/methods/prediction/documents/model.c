#include "methods/prediction/documents/model.h"

#include <math.h>
#include <string.h>

void mw_weigh_bag(const mw_text_model *model, mw_bag bag, mw_node *vector)
{
    double squares = 0;
    for (size_t i = 0; i < bag.n_terms; i++) {
        const mw_term_count entry = bag.counts[i];
        const double value = model->idf[entry.term] * (entry.count == 1 ? 1 : 1 + log(entry.count));
        vector[i] = (mw_node){entry.term + 1, value};
        squares += value * value;
    }
    const double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t i = 0; i < bag.n_terms; i++)
        vector[i].value *= scale;
    mw_end_row(vector + bag.n_terms, model->n_terms);
}

mw_status mw_post_vectors(mw_run *run, mw_node *const *vectors, size_t n_vectors, size_t n_terms,
                          mw_postings *postings)
{
    size_t total = 0;
    int32_t *next;
    *postings = (mw_postings){n_vectors};
    MW_NEW(run, postings->start, n_terms + 2);
    MW_NEW(run, postings->squares, n_vectors);
    /* Filling moves each term's start to its end, which is the next term's start. */
    next = postings->start + 1;
    for (size_t i = 0; i < n_vectors; i++)
        for (const mw_node *node = vectors[i]; (size_t)node->index <= n_terms; node++, total++)
            next[node->index]++;
    if (total > INT32_MAX)
        return mw_fail(run, MW_BAD_DATA,
                       "the texts are too long for a kernel. Use --kernel linear");
    for (size_t t = 0; t < n_terms; t++)
        next[t + 1] += next[t];
    MW_NEW_UNSET(run, postings->vector, total);
    MW_NEW_UNSET(run, postings->value, total);
    for (size_t i = 0; i < n_vectors; i++)
        for (const mw_node *node = vectors[i]; (size_t)node->index <= n_terms; node++) {
            const int32_t at = next[node->index - 1]++;
            postings->vector[at] = (int32_t)i;
            postings->value[at] = node->value;
            postings->squares[i] = 1;
        }
    return MW_OK;
}

/* Of the scorer's document and vector i of the basis, were their product `dot`. */
static double kernel_at(const mw_scorer *scorer, size_t i, double dot)
{
    const mw_text_kernel kernel = scorer->model->kernel;
    if (kernel.kind == MW_DOCUMENTS_POLYNOMIAL)
        return __builtin_powi(kernel.gamma * dot + 1, kernel.degree);
    return exp(-kernel.gamma * (scorer->squares + scorer->model->basis.squares[i] - 2 * dot));
}

static void fill_kernel_row(mw_scorer *scorer)
{
    const mw_postings *basis = &scorer->model->basis;
    memset(scorer->dots, 0, basis->n_vectors * sizeof *scorer->dots);
    scorer->squares = 0;
    for (const mw_node *node = scorer->vector; node < scorer->vector + scorer->n_terms; node++) {
        const int32_t end = basis->start[node->index];
        for (int32_t at = basis->start[node->index - 1]; at < end; at++)
            scorer->dots[basis->vector[at]] += node->value * basis->value[at];
        scorer->squares = node->value > 0 ? 1 : scorer->squares;
    }
    scorer->row[0] = (mw_node){0};
    for (size_t i = 0; i < basis->n_vectors; i++)
        scorer->row[i + 1] = (mw_node){(int)i + 1, kernel_at(scorer, i, scorer->dots[i])};
    mw_end_row(scorer->row + basis->n_vectors + 1, basis->n_vectors);
}

mw_status mw_take_bag(mw_run *run, mw_scorer *scorer, mw_bag bag)
{
    const mw_text_model *model = scorer->model;
    if (bag.n_terms + MW_ROW_END_SIZE > scorer->room) {
        scorer->room = 2 * bag.n_terms + MW_ROW_END_SIZE;
        MW_RESIZE(run, scorer->vector, scorer->room);
        MW_RESIZE(run, scorer->shares, scorer->room);
    }
    scorer->n_terms = bag.n_terms;
    mw_weigh_bag(model, bag, scorer->vector);
    if (model->kernel.kind == MW_DOCUMENTS_LINEAR) {
        scorer->row = scorer->vector;
        return MW_OK;
    }
    if (!scorer->dots) {
        MW_NEW_UNSET(run, scorer->dots, model->basis.n_vectors);
        MW_NEW_UNSET(run, scorer->row, 1 + model->basis.n_vectors + MW_ROW_END_SIZE);
    }
    fill_kernel_row(scorer);
    return mw_poll(run);
}

mw_status mw_score_bag(mw_run *run, mw_scorer *scorer, mw_bag bag, double *scores, int32_t *best)
{
    MW_TRY(mw_take_bag(run, scorer, bag));
    *best = mw_score_row(&scorer->model->machines, scorer->row, scores);
    return MW_OK;
}

static double weight_from(const mw_text_model *model, const double *coefficients, size_t term)
{
    if (model->kernel.kind == MW_DOCUMENTS_LINEAR)
        return coefficients[term];
    double sum = 0;
    for (int32_t at = model->basis.start[term]; at < model->basis.start[term + 1]; at++)
        sum += coefficients[model->basis.vector[at]] * model->basis.value[at];
    return sum;
}

double mw_term_weight(const mw_text_model *model, size_t k, size_t term)
{
    return weight_from(model, mw_machine_of(&model->machines, k), term);
}

/* A kernel depends on the terms through a dot product alone. So what a support vector adds, beyond
 * what it would with no term in common, is divided among the terms as that product is. */
void mw_share_score(mw_scorer *scorer, size_t k)
{
    const mw_text_model *model = scorer->model;
    const double *coefficients = mw_machine_of(&model->machines, k);
    if (model->kernel.kind != MW_DOCUMENTS_LINEAR) {
        for (size_t i = 0; i < model->basis.n_vectors; i++)
            if (scorer->dots[i] > 0)
                scorer->dots[i] = coefficients[i] *
                                  (scorer->row[i + 1].value - kernel_at(scorer, i, 0)) /
                                  scorer->dots[i];
        coefficients = scorer->dots;
    }
    for (size_t i = 0; i < scorer->n_terms; i++) {
        const mw_node node = scorer->vector[i];
        scorer->shares[i] = node.value * weight_from(model, coefficients, (size_t)node.index - 1);
    }
}
