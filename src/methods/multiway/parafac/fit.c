/* Starts are screened, and those that end at the same optimum are grouped. Then the best of each
 * group is polished on the whole array, for as long as one could still come out on top. */
#include "methods/multiway/parafac/fit.h"

#include "methods/multiway/components/progress.h"
#include "methods/multiway/parafac/screen.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STARTS = 40,
    MOST_COSTLY_STARTS = 8,
    AGREEING_IF_CLEAR = 3,
    AGREEING_OTHERWISE = 12,
    SCREENING_ITERATIONS = 200,
    MOST_POLISHED = 6,
    FIRST_SPELL = 25, /* iterations of polishing; each later spell doubles their total */
    DEFAULT_ITERATIONS = 2000,
};
static const double SCREENING_TOLERANCE = 1e-6, DEFAULT_TOLERANCE = 1e-9;
static const double SAME_COMPONENT = 0.99;
/* A solution is clear if what it leaves of the core is this small beside its smallest component. */
static const double CLEAR_SHARE = 0.05;
/* Polishing may yet gain this many times what it did in its last spell, or at another optimum. */
static const double GAIN_MARGIN = 3;
/* On a large array, a rival that can win by no more than this share of the loss only fits noise. */
static const double TRIFLE = 1e-3;

typedef struct optimum {
    mw_parafac_model model;
    size_t start, n_starts;
    mw_iteration outcome;
    bool is_polished; /* for one spell at least; `outcome` then counts only those iterations */
    double gain;      /* of its last spell */
} optimum;

typedef struct search {
    mw_screen screen;
    mw_parafac_effort effort;
    optimum *optima;
    size_t n_optima;
    size_t *optimum_of; /* each start */
    mw_best_start starts;
    bool may_give_up; /* if the first spell of polishing does not finish */
} search;

static mw_status run_start(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const search *s = problem;
    const size_t n_parameters = mw_lay_out_parafac(s->screen.whole, NULL).n_parameters;
    mw_start_output *start;
    MW_TRY(mw_new_start_output(run, n_parameters, output, &start));
    start->outcome.limit = MW_MIN(SCREENING_ITERATIONS, s->effort.iterations);
    start->outcome.tolerance = fmax(SCREENING_TOLERANCE, s->effort.tolerance);
    const mw_parafac_model model = mw_lay_out_parafac(s->screen.whole, start->parameters);
    return mw_screen_start(run, &s->screen, number, &model, &start->outcome);
}

static mw_status is_at(mw_run *run, const optimum *known, const mw_components *model, double loss,
                       double total_ss, bool *same)
{
    *same = mw_same_loss(loss, known->outcome.loss, total_ss);
    if (*same)
        return MW_OK;
    const size_t mark = mw_mark(run), rank = model->factor[0].n_columns;
    int32_t *match;
    double *congruence;
    MW_NEW(run, match, rank);
    MW_NEW(run, congruence, rank);
    MW_TRY(mw_match_components(run, model, &known->model.components, mw_all_modes(model->n_modes),
                               match, congruence));
    *same = true;
    for (size_t r = 0; r < rank; r++)
        *same &= congruence[r] >= SAME_COMPONENT;
    mw_rewind(run, mark);
    return MW_OK;
}

/* The earliest with the least loss, among the polished or the unpolished; NULL if there is none. */
static optimum *best_optimum(const search *s, bool is_polished)
{
    optimum *best = NULL;
    for (optimum *o = s->optima; o < s->optima + s->n_optima; o++)
        if (o->is_polished == is_polished && (!best || o->outcome.loss < best->outcome.loss))
            best = o;
    return best;
}

static bool is_large(const mw_parafac_problem *problem)
{
    return mw_size_of_cells(problem->gapped ? problem->gapped->whole : problem->x) > MW_MANY_CELLS;
}

static mw_status has_enough_starts(mw_run *run, const search *s, bool *enough)
{
    const optimum *best = best_optimum(s, false);
    const mw_components *model = &best->model.components;
    *enough = best->n_starts >= AGREEING_OTHERWISE;
    if (mw_screens_on_observed(s->screen.whole)) {
        *enough |= is_large(s->screen.whole) &&
                   (best->n_starts >= AGREEING_IF_CLEAR || s->starts.n_done >= MOST_COSTLY_STARTS);
        return MW_OK;
    }
    if (*enough || best->n_starts < AGREEING_IF_CLEAR)
        return MW_OK;
    double lowest, smallest = INFINITY;
    MW_TRY(mw_lowest_congruence(run, model, &lowest));
    for (size_t r = 0; r < s->screen.whole->rank; r++)
        smallest = fmin(smallest, mw_component_size(model, r));
    *enough = lowest > MW_DEGENERATE_CONGRUENCE &&
              best->outcome.loss - s->screen.lost_ss <= CLEAR_SHARE * smallest * smallest;
    return MW_OK;
}

static mw_status file_start(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    search *s = state;
    const mw_parafac_problem *problem = s->screen.whole;
    mw_start_output *start = output.data;
    const mw_parafac_model model = mw_lay_out_parafac(problem, start->parameters);
    optimum *home = s->optima;
    for (; home < s->optima + s->n_optima; home++) {
        bool same;
        MW_TRY(
            is_at(run, home, &model.components, start->outcome.loss, problem->x->total_ss, &same));
        if (same)
            break;
    }
    if (home->n_starts++ == 0) {
        MW_TRY(mw_new_parafac(run, problem, &home->model));
        s->n_optima++;
    }
    if (home->n_starts == 1 || start->outcome.loss < home->outcome.loss) {
        memcpy(home->model.parameters, model.parameters, model.n_parameters * sizeof(double));
        home->start = number;
        home->outcome = start->outcome;
    }
    s->optimum_of[number] = (size_t)(home - s->optima);
    s->starts.outcomes[s->starts.n_done++] = start->outcome;
    return s->effort.n_starts ? MW_OK : has_enough_starts(run, s, enough);
}

static mw_status polish_for_a_spell(mw_run *run, const search *s, optimum *o)
{
    const int done = o->is_polished ? o->outcome.count : 0;
    mw_iteration spell = {.limit = MW_MIN(MW_MAX(done, FIRST_SPELL), s->effort.iterations - done),
                          .tolerance = fmax(s->effort.tolerance, s->effort.polishing_slack)};
    MW_TRY(mw_polish_parafac(run, &s->screen, o->is_polished, &o->model, &spell));
    o->gain = o->outcome.loss - spell.loss;
    o->outcome = spell;
    o->outcome.count += done;
    o->is_polished = true;
    return MW_OK;
}

static bool may_win(const search *s, const optimum *o, double gain)
{
    const optimum *leader = best_optimum(s, true);
    const double trifle = is_large(s->screen.whole) ? TRIFLE : 0;
    return !leader || o == leader ||
           o->outcome.loss - GAIN_MARGIN * gain < leader->outcome.loss * (1 - trifle);
}

/* The unfinished contender that has been polished least, or NULL. */
static optimum *next_to_resume(const search *s)
{
    optimum *next = NULL;
    for (optimum *o = s->optima; o < s->optima + s->n_optima; o++)
        if (o->is_polished && !o->outcome.converged && o->outcome.count < s->effort.iterations &&
            may_win(s, o, o->gain) && (!next || o->outcome.count < next->outcome.count))
            next = o;
    return next;
}

static mw_status polish_contenders(mw_run *run, const search *s, bool *gave_up)
{
    double greatest_gain = 0;
    optimum *next = best_optimum(s, false);
    for (int count = 0; count < MOST_POLISHED && next && may_win(s, next, greatest_gain); count++) {
        MW_TRY(polish_for_a_spell(run, s, next));
        *gave_up = s->may_give_up && !next->outcome.converged && !mw_out_of_time(run);
        if (*gave_up)
            return MW_OK;
        greatest_gain = fmax(greatest_gain, next->gain);
        next = best_optimum(s, false);
    }
    while ((next = next_to_resume(s)) && !mw_out_of_time(run))
        MW_TRY(polish_for_a_spell(run, s, next));
    return MW_OK;
}

/* A start ends where the best of its group does. */
static void credit_starts(search *s)
{
    for (size_t i = 0; i < s->starts.n_done; i++) {
        const optimum *home = &s->optima[s->optimum_of[i]];
        mw_iteration *outcome = &s->starts.outcomes[i];
        if (home->is_polished) {
            outcome->loss = home->outcome.loss;
            outcome->converged = home->outcome.converged;
            outcome->count += home->outcome.count;
        }
    }
}

/* `gives_up` says whether it may, and then whether it did. */
static mw_status search_and_polish(mw_run *run, const mw_parafac_problem *problem,
                                   mw_parafac_effort effort, bool *gives_up, mw_parafac_fit *fit)
{
    effort.iterations = effort.iterations ? effort.iterations : DEFAULT_ITERATIONS;
    effort.tolerance = effort.tolerance > 0 ? effort.tolerance : DEFAULT_TOLERANCE;
    search s = {.effort = effort, .may_give_up = *gives_up};
    const mw_tasks tasks = {.name = "starts",
                            .count = effort.n_starts ? effort.n_starts : MOST_STARTS,
                            .work = run_start,
                            .problem = &s};
    MW_NEW(run, s.optima, tasks.count);
    MW_NEW(run, s.optimum_of, tasks.count);
    MW_NEW(run, s.starts.outcomes, tasks.count);
    MW_TRY(mw_make_screen(run, problem, &s.screen));
    MW_TRY(mw_run_tasks(run, &tasks, file_start, &s));
    MW_TRY(polish_contenders(run, &s, gives_up));
    credit_starts(&s);

    const optimum *best = best_optimum(&s, true);
    s.starts.start = best->start;
    s.starts.n_agreeing = mw_count_agreeing(&s.starts, problem->x->total_ss);
    *fit = (mw_parafac_fit){best->model.components, best->outcome.loss, s.starts};
    if (s.screen.core.values != problem->x->values)
        mw_release(run, s.screen.core.values);
    return MW_OK;
}

static mw_status lengthen(mw_run *run, const mw_shortened *shortened, mw_components *model)
{
    const mw_components small = *model;
    const mw_matrix on_basis = small.factor[shortened->mode];
    mw_matrix *factor = &model->factor[shortened->mode];
    MW_TRY(mw_scratch_matrix(run, shortened->whole->extent[shortened->mode], on_basis.n_columns,
                             factor));
    if (mw_hides_gaps(shortened))
        return mw_score_parafac_patterns(run, shortened, &small, *factor);
    return mw_lengthen_factor(run, shortened, on_basis, *factor);
}

mw_status mw_fit_parafac(mw_run *run, const mw_parafac_problem *problem, mw_parafac_effort effort,
                         mw_parafac_fit *fit)
{
    const bool bridges_gaps = !problem->nonnegative && !problem->orthogonal;
    mw_shortened shortened;
    MW_TRY(mw_shorten_long_mode(run, problem->x, ~problem->nonnegative,
                                bridges_gaps ? problem->rank : 0, &shortened));
    mw_parafac_problem same = *problem;
    same.x = &shortened.cells;
    same.gapped = mw_hides_gaps(&shortened) ? &shortened : NULL;
    const int fairly_long = mw_find_fairly_long_mode(same.x, ~problem->nonnegative);
    const size_t mark = mw_mark(run);
    bool gives_up = fairly_long >= 0 && shortened.mode < 0;
    MW_TRY(search_and_polish(run, &same, effort, &gives_up, fit));
    if (gives_up) {
        mw_rewind(run, mark);
        gives_up = false;
        MW_TRY(mw_shorten_mode(run, problem->x, fairly_long, &shortened));
        MW_TRY(search_and_polish(run, &same, effort, &gives_up, fit));
    }
    if (shortened.mode >= 0)
        MW_TRY(lengthen(run, &shortened, &fit->components));
    return mw_arrange_components(run, &fit->components, problem->nonnegative, NULL);
}
