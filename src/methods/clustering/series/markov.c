/* Section 6: each class is a homogeneous Markov chain. A class's parameters are log probabilities:
 * a row for each state that is left, and a last row for the first state. */
#include "core/parallel.h"
#include "methods/clustering/series/curve.h"
#include "methods/clustering/series/description.h"

#include <math.h>
#include <string.h>

/* Each row of counts gets this much more, spread evenly, so that no probability is 0 or 0/0. */
static const double PRIOR_COUNT = 0.01;

/* A series cannot join a class that lacks one of its transitions, so a start would hardly move.
 * It therefore begins with a prior count of up to this, which halves in each round. */
static const double FIRST_PRIOR_COUNT = 32;

/* The sketch folds larger transition matrices into this many cells. */
enum { MOST_SKETCHED = 211 };

/* Going through a tally costs about as much as this many cells of a full table of counts. */
enum { CELLS_A_TALLY = 8 };

enum { TALLIES_A_BLOCK = 1 << 15 };

typedef struct tally {
    size_t cell;
    double count;
} tally;

typedef struct markov_chain {
    mw_class_model model;
    size_t *first; /* series i has the tallies first[i] to first[i + 1] - 1 */
    tally *tallies;
} markov_chain;

static void count_cells(const markov_chain *self, const double *weights, double *counts)
{
    for (size_t cell = 0; cell < self->model.size; cell++)
        counts[cell] = 0;
    for (size_t i = 0; i < self->model.panel->labels.count; i++)
        if (weights[i] > MW_NEGLIGIBLE_WEIGHT)
            for (size_t t = self->first[i]; t < self->first[i + 1]; t++)
                counts[self->tallies[t].cell] += weights[i] * self->tallies[t].count;
}

typedef struct counting {
    const markov_chain *self;
    const mw_estimation *estimation;
} counting;

static mw_status count_by_class(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const counting *job = argument;
    for (size_t k = begin; k < end; k++)
        count_cells(job->self, mw_row(job->estimation->weights, k),
                    mw_row(job->estimation->parameters, k));
    return MW_OK;
}

static mw_status estimate(mw_run *run, const mw_class_model *model, mw_estimation *estimation)
{
    const size_t n_states = model->panel->states.count;
    const double per_class =
        (double)model->panel->labels.count / (double)estimation->parameters.n_rows;
    const double first = fmin(FIRST_PRIOR_COUNT, per_class / 4);
    const double prior = fmax(ldexp(first, -estimation->round), PRIOR_COUNT);
    const markov_chain *self = (const markov_chain *)model;
    if (model->statistics.values)
        mw_copy_matrix(estimation->sums, estimation->parameters);
    else
        MW_TRY(mw_parallel_for(run, estimation->parameters.n_rows,
                               1 + TALLIES_A_BLOCK / self->first[model->panel->labels.count],
                               count_by_class, &(counting){self, estimation}));
    for (size_t k = 0; k < estimation->parameters.n_rows; k++) {
        double *row = mw_row(estimation->parameters, k);
        for (size_t from = 0; from <= n_states; from++, row += n_states) {
            double total = prior;
            for (size_t to = 0; to < n_states; to++)
                total += row[to];
            const double each = prior / (double)n_states, of_unseen = log(each / total);
            for (size_t to = 0; to < n_states; to++)
                row[to] = row[to] > 0 ? log((row[to] + each) / total) : of_unseen;
        }
    }
    return MW_OK;
}

static void weigh(const mw_class_model *model, const double *parameters, double *factors)
{
    memcpy(factors, parameters, model->size * sizeof *factors);
}

static void score(const mw_run *run, const mw_class_model *model, const double *factors,
                  size_t begin, size_t end, double *log_densities)
{
    (void)run;
    const markov_chain *self = (const markov_chain *)model;
    for (size_t i = begin; i < end; i++) {
        double sum = 0;
        for (size_t t = self->first[i]; t < self->first[i + 1]; t++)
            sum += self->tallies[t].count * factors[self->tallies[t].cell];
        log_densities[i - begin] += sum;
    }
}

/* Roots of the transitions' shares, whose distances are Hellinger's. */
static mw_status sketch(mw_run *run, const mw_class_model *model, mw_matrix *rows)
{
    const markov_chain *self = (const markov_chain *)model;
    MW_TRY(mw_scratch_matrix(run, model->panel->labels.count, MW_MIN(model->size, MOST_SKETCHED),
                             rows));
    for (size_t i = 0; i < rows->n_rows; i++)
        for (size_t t = self->first[i]; t < self->first[i + 1]; t++)
            mw_row(*rows, i)[self->tallies[t].cell % MOST_SKETCHED] +=
                sqrt(self->tallies[t].count / (double)mw_series_length(mw_track_of(model), i));
    return MW_OK;
}

static mw_status describe(mw_run *run, const mw_class_model *model, const double *parameters,
                          mw_series_description *description)
{
    const mw_labels states = model->panel->states;
    double *counts;
    MW_NEW_UNSET(run, counts, model->size);
    count_cells((const markov_chain *)model, description->weights, counts);
    for (size_t from = 0, cell = 0; from < states.count; from++) {
        MW_TRY(mw_list_coefficient(run, description,
                                   exp(parameters[states.count * states.count + from]),
                                   "initial_%s", states.text[from]));
        for (size_t to = 0; to < states.count; to++, cell++)
            MW_TRY(MW_LIST_ROW(run, description, MW_TRANSITIONS_TABLE, (double)from, (double)to,
                               exp(parameters[cell]), counts[cell]));
    }
    return MW_OK;
}

/* After a gap the chain goes on from the next state seen, which itself is taken as given. */
static mw_status tally_transitions(mw_run *run, markov_chain *self)
{
    const mw_class_model *model = &self->model;
    const mw_track *track = mw_track_of(model);
    const size_t n_series = model->panel->labels.count, n_states = model->panel->states.count;
    size_t *one_past_tally; /* the latest of each cell */
    MW_NEW(run, one_past_tally, model->size);
    MW_NEW(run, self->first, n_series + 1);
    MW_NEW_UNSET(run, self->tallies, MW_MIN(track->first[n_series], n_series * model->size));
    for (size_t i = 0, end = 0; i < n_series; self->first[++i] = end)
        for (size_t o = track->first[i]; o < track->first[i + 1]; o++) {
            const bool is_first = o == track->first[i];
            if (!is_first && !mw_follows_directly(model->design, model->panel, track, o))
                continue;
            const size_t from = is_first ? n_states : (size_t)track->values[o - 1];
            const size_t cell = from * n_states + (size_t)track->values[o];
            if (one_past_tally[cell] <= self->first[i]) {
                self->tallies[end++] = (tally){cell, 0};
                one_past_tally[cell] = end;
            }
            self->tallies[one_past_tally[cell] - 1].count++;
        }
    return MW_OK;
}

/* The statistics are the same counts in full, where that pays. */
static mw_status spread_tallies(mw_run *run, markov_chain *self)
{
    const size_t n_series = self->model.panel->labels.count;
    if (self->model.size * n_series > CELLS_A_TALLY * self->first[n_series])
        return MW_OK;
    MW_TRY(mw_scratch_matrix(run, self->model.size, n_series, &self->model.statistics));
    for (size_t i = 0; i < n_series; i++)
        for (size_t t = self->first[i]; t < self->first[i + 1]; t++)
            mw_row(self->model.statistics, self->tallies[t].cell)[i] = self->tallies[t].count;
    return MW_OK;
}

mw_status mw_make_markov_chain(mw_run *run, const mw_class_model *base, mw_class_model **model)
{
    const size_t n_states = base->panel->states.count;
    markov_chain *self;
    MW_NEW(run, self, 1);
    self->model = *base;
    *model = &self->model;
    (*model)->size = (n_states + 1) * n_states;
    (*model)->n_own = (n_states + 1) * (n_states - 1);
    (*model)->estimate = estimate;
    (*model)->n_factors = (*model)->size;
    (*model)->weigh = weigh;
    (*model)->score = score;
    (*model)->sketch = sketch;
    (*model)->describe = describe;
    MW_TRY(tally_transitions(run, self));
    return spread_tallies(run, self);
}
