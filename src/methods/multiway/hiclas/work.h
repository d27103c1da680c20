/* A problem to fit, and one thread's model with the room to evaluate it. */
#pragma once

#include "methods/multiway/hiclas/hiclas.h"
#include "methods/multiway/hiclas/rows.h"
#include "methods/multiway/hiclas/rules.h"

#include <math.h>

#define HC_ALL_BUNDLES UINT64_MAX

enum { HC_SHORT_SCALE = 20 };

/* A cell of the first unfolding. */
typedef struct hc_observation {
    double value;
    uint32_t row, cell;
} hc_observation;

typedef struct hc_problem {
    const mw_hiclas_options *options;
    const hc_cells *cells;
    hc_shape shape;
    bool sum, l1;
    hc_rules rules[MW_MAX_MODES];
    hc_core_rules core_rules;
    hc_unfolding data[MW_MAX_MODES];
    hc_unfolding layers[MW_MAX_MODES]; /* if set, what the rows' kernels read in place of `data` */
    hc_observation *sorted;            /* by value, for medians; NULL unless the core needs them */
    size_t n_sorted;
} hc_problem;

typedef struct hc_work {
    mw_run *run;
    const hc_problem *problem;
    const hc_shape *shape;
    hc_model model;
    hc_rows rows[MW_MAX_MODES];
    double *losses, *missed, *gains; /* by row of the mode that was last looked at */
    hc_vector room;
    uint64_t *members;
    double known_minimum; /* a descent that reaches just this objective ends there */
    int n_rounds;         /* of updates, so far */
    /* Work done, in steps of a nanosecond or less. Budgets use it, since clocks do not repeat. */
    double effort;
} hc_work;

/* Fills in `data` and `sorted`; see mw_hc_unfold for `picks`. */
mw_status mw_hc_load_data(mw_run *run, const int32_t *picks, hc_problem *problem);

/* Fills in `layers`, where they serve. Reconstructions then come as layers too. */
mw_status mw_hc_load_layers(mw_run *run, hc_problem *problem);

/* Starts with a model without elements in any bundle. */
mw_status mw_hc_begin_work(mw_run *run, const hc_problem *problem, hc_work *work);

/* Brings some of a mode's basis vectors up to date with the other modes and the core. */
void mw_hc_set_basis(hc_work *work, int mode, hc_pattern bundles);

/* The effort of reading a mode's data once. */
double mw_hc_pass_effort(const hc_problem *problem, int mode);

/* The loss; also sets the mode's basis, `losses` and `missed`. */
double mw_hc_loss(hc_work *work, int mode);

size_t mw_hc_violations(const hc_work *work);

/* The cost of one violation, which is more than any loss. */
double mw_hc_penalty(const hc_problem *problem);

/* The loss, by the first mode, with the penalties. */
double mw_hc_objective(hc_work *work);

static inline bool hc_term_is_free(const hc_problem *problem, size_t term)
{
    return problem->shape.core_kind == HC_FREE_CORE &&
           (!problem->core_rules.fixed || isnan(problem->core_rules.fixed[term]));
}

/* The largest value of a core of whole numbers, or 0 for a core of reals. */
static inline int hc_top_rating(const hc_problem *problem)
{
    return problem->shape.spec.family == HC_REAL ? 0 : (int)fmax(1.0, problem->cells->largest);
}

/* Whether the loss is L1 on so few whole numbers that they are best counted one by one. */
static inline bool hc_has_short_scale(const hc_problem *problem)
{
    const int top = hc_top_rating(problem);
    return problem->l1 && problem->cells->values && top > 0 && top <= HC_SHORT_SCALE;
}

/* Whether a loss has fallen by more than rounding. */
static inline bool hc_improves(double loss, double before)
{
    return loss < before * (1.0 - 1e-12);
}

/* Empties all bundles, and the free cells of the core. */
void mw_hc_clear_model(hc_work *work);
