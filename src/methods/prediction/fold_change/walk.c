#include "methods/prediction/fold_change/walk.h"

#include <math.h>

mw_status mw_fc_new_walker(mw_run *run, mw_fc_leaders *leaders, mw_fc_walker *walker)
{
    const size_t n_cases = mw_fc_count_cases(leaders->search);
    *walker = (mw_fc_walker){leaders};
    for (int order = 0; order < 2; order++) {
        MW_NEW_UNSET(run, walker->walks[order].turns, 2 * n_cases);
        MW_NEW_UNSET(run, walker->walks[order].fails_at_first, n_cases);
    }
    MW_NEW(run, walker->is_held, n_cases);
    return MW_OK;
}

static bool have_one_sign(double a, double b)
{
    return (a > 0 && b > 0) || (a < 0 && b < 0);
}

static void plan_walk(const mw_fc_search *search, int32_t i, int32_t j, mw_fc_walk *walk)
{
    const mw_column *genes = i == j ? search->profiles->given : search->profiles->levels;
    const size_t n_cases = mw_fc_count_cases(search);
    *walk = (mw_fc_walk){i, j, .turns = walk->turns, .fails_at_first = walk->fails_at_first};
    for (size_t s = 0; s < n_cases; s++) {
        const double a = mw_number_at(&genes[i], (size_t)search->rows[s]);
        const double b = mw_number_at(&genes[j], (size_t)search->rows[s]);
        walk->fails_at_first[s] = i != j && (a < 0 || (a == 0 && b > 0));
        walk->n_failures[s >= search->sizes[0]] += walk->fails_at_first[s];
        if (i == j || have_one_sign(a, b))
            walk->turns[walk->n_turns++] = (mw_keyed){i == j ? a : a / b, s};
    }
    mw_sort_keyed(walk->turns, walk->n_turns, walk->turns + n_cases);
}

/* The theorem's rules vote for the positive class, so such a rule wins a tie. */
static bool is_better(const mw_fc_entry *entry, const mw_fc_entry *best)
{
    return entry->merit != best->merit ? entry->merit > best->merit
                                       : entry->rule.class > best->rule.class;
}

/* At its own ratio a case always holds: it has just started to, or is about to stop. */
static void follow_walk(const mw_fc_walker *walker, const mw_fc_walk *walk, size_t training,
                        mw_fc_entry *best)
{
    const mw_fc_search *search = walker->leaders->search;
    const mw_fc_training *set = &search->trainings[training];
    int32_t n_failures[2] = {walk->n_failures[0], walk->n_failures[1]};
    for (size_t h = 0; h < set->n_held[0] + set->n_held[1]; h++)
        n_failures[h >= set->n_held[0]] -= walk->fails_at_first[set->held[h]];
    mw_fc_entry entry = {0, best->outer, best->inner, {walk->numerator, walk->denominator}};
    for (size_t turn = 0; turn < walk->n_turns;) {
        const double threshold = walk->turns[turn].key;
        int32_t n_stopping[2] = {0, 0};
        entry.rule.threshold = threshold;
        entry.rule.source = MW_MISSING_CODE;
        for (; turn < walk->n_turns && walk->turns[turn].key == threshold; turn++) {
            const size_t s = walk->turns[turn].index;
            if (walker->is_held[s])
                continue;
            entry.rule.source = search->rows[s];
            n_failures[s >= search->sizes[0]] -= walk->fails_at_first[s];
            n_stopping[s >= search->sizes[0]] += !walk->fails_at_first[s];
        }
        if (entry.rule.source != MW_MISSING_CODE &&
            (mw_fc_is_ray(&entry.rule) || isnormal(threshold))) {
            mw_fc_judge(search, training, n_failures, &entry);
            *best = is_better(&entry, best) ? entry : *best;
        }
        n_failures[0] += n_stopping[0];
        n_failures[1] += n_stopping[1];
    }
}

static void mark_held(const mw_fc_training *set, bool is_held, bool *marks)
{
    for (size_t h = 0; h < set->n_held[0] + set->n_held[1]; h++)
        marks[set->held[h]] = is_held;
}

void mw_fc_try_thresholds(mw_fc_walker *walker, int32_t outer, int32_t inner)
{
    const mw_fc_search *search = walker->leaders->search;
    const int n_orders = outer == inner ? 1 : 2;
    for (int order = 0; order < n_orders; order++)
        plan_walk(search, order ? inner : outer, order ? outer : inner, &walker->walks[order]);
    for (size_t t = 0; t < search->n_trainings; t++) {
        mw_fc_entry best = {-1, outer, inner};
        mark_held(&search->trainings[t], true, walker->is_held);
        for (int order = 0; order < n_orders; order++)
            follow_walk(walker, &walker->walks[order], t, &best);
        mark_held(&search->trainings[t], false, walker->is_held);
        mw_fc_offer(walker->leaders, t, &best);
    }
    mw_fc_tighten_screen(walker->leaders);
}

void mw_fc_settle_threshold(const mw_fc_profiles *profiles, const int32_t *rows, size_t n_rows,
                            mw_fc_rule *rule)
{
    if (rule->source == MW_MISSING_CODE || mw_fc_is_ray(rule))
        return;
    const double ratio = rule->threshold;
    for (size_t i = 0; i < n_rows; i++) {
        const double a = mw_number_at(&profiles->levels[rule->numerator], (size_t)rows[i]);
        const double b = mw_number_at(&profiles->levels[rule->denominator], (size_t)rows[i]);
        while (b != 0 && a / b == ratio && !mw_fc_holds(profiles, rule, (size_t)rows[i]))
            rule->threshold = nextafter(rule->threshold, b > 0 ? 0 : INFINITY);
    }
}
