/* Ordered categories, such as age groups, to be joined on the map. */
#include "core/result.h"
#include "methods/scaling/ca/analysis.h"
#include "numeric/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Limits on what is joined without being asked for. */
enum { FEWEST_STEPS = 3, MOST_STEPS = 40, MOST_POINTS = 100, FIRST_YEAR = 1500 };

static const char DIGITS[] = "0123456789";

static mw_status add_trajectory(mw_run *run, mw_ca_analysis *job, mw_side side,
                                const int32_t *points, size_t count)
{
    mw_trajectories *found = &job->trajectories[side];
    const mw_labels labels = job->counts.labels[side];
    if (found->count == 0) {
        MW_NEW_UNSET(run, found->trajectory, labels.count);
        MW_NEW_UNSET(run, found->step, labels.count);
        for (size_t i = 0; i < labels.count; i++)
            found->trajectory[i] = found->step[i] = MW_MISSING_CODE;
    }
    for (size_t step = 0; step < count; step++) {
        found->trajectory[points[step]] = (int32_t)found->count;
        found->step[points[step]] = (int32_t)step;
    }
    MW_RESIZE(run, found->names, found->count + 1);
    return mw_format(run, &found->names[found->count++], "%s to %s", labels.text[points[0]],
                     labels.text[points[count - 1]]);
}

/* A category's own part of its label, less its variable's name. */
static const char *level_of(const mw_counts *counts, mw_side side, size_t i)
{
    const char *label = counts->labels[side].text[i];
    if (side == MW_ROWS || !counts->variable_of)
        return label;
    return label + strlen(counts->variables.text[counts->variable_of[i]]) + 1;
}

/* The first number in a text, or NaN. "<20" and "under 20" come just before "20-29". */
static double first_number(const char *text)
{
    const char *start = text + strcspn(text, DIGITS);
    if (!*start)
        return NAN;
    const bool is_negative = text[0] == '-' && start == text + 1;
    const bool is_bound = text[0] == '<' || mw_matches_pattern("under*", text);
    const double number = strtod(is_negative ? text : start, NULL);
    return is_bound ? nextafter(number, -INFINITY) : number;
}

/* Keeps the points whose labels hold a number, in its order. */
static mw_status sort_by_number(mw_run *run, const mw_counts *counts, mw_side side, int32_t *points,
                                size_t *count)
{
    mw_keyed *items;
    size_t n_kept = 0;
    MW_NEW_UNSET(run, items, 2 * *count);
    for (size_t p = 0; p < *count; p++) {
        items[n_kept] =
            (mw_keyed){first_number(level_of(counts, side, (size_t)points[p])), (size_t)points[p]};
        n_kept += !isnan(items[n_kept].key);
    }
    mw_sort_keyed(items, n_kept, items + n_kept);
    for (size_t p = 0; p < n_kept; p++)
        points[p] = (int32_t)items[p].index;
    *count = n_kept;
    return MW_OK;
}

/* Labels that merely count, such as q1, q2 and q3, have no order; years and a scale's steps do. */
static bool looks_ordered(const mw_counts *counts, mw_side side, const int32_t *points,
                          size_t count)
{
    if (count < FEWEST_STEPS || count > MOST_STEPS)
        return false;
    const double first = first_number(level_of(counts, side, (size_t)points[0]));
    double last = first;
    for (size_t p = 1; p < count; p++) {
        const double next = first_number(level_of(counts, side, (size_t)points[p]));
        if (next == last)
            return false;
        last = next;
    }
    return counts->variable_of || first >= FIRST_YEAR || last - first >= 2 * (double)(count - 1);
}

static bool are_kin(const mw_counts *counts, mw_side side, size_t a, size_t b)
{
    if (counts->variable_of)
        return counts->variable_of[a] == counts->variable_of[b];
    const char *first = counts->labels[side].text[a], *second = counts->labels[side].text[b];
    const size_t length = strcspn(first, DIGITS);
    return length == strcspn(second, DIGITS) && strncmp(first, second, length) == 0;
}

static mw_status find_numbered(mw_run *run, mw_ca_analysis *job, mw_side side)
{
    const mw_counts *counts = &job->counts;
    const size_t n_points = counts->labels[side].count;
    if (n_points > MOST_POINTS || (side == MW_ROWS && counts->variable_of))
        return MW_OK;
    bool is_seen[MOST_POINTS] = {0};
    int32_t points[MOST_POINTS];
    for (size_t first = 0; first < n_points; first++) {
        size_t count = 0;
        for (size_t i = first; i < n_points; i++)
            if (!is_seen[i] && are_kin(counts, side, first, i)) {
                is_seen[i] = true;
                points[count++] = (int32_t)i;
            }
        MW_TRY(sort_by_number(run, counts, side, points, &count));
        if (looks_ordered(counts, side, points, count))
            MW_TRY(add_trajectory(run, job, side, points, count));
    }
    return MW_OK;
}

/* The categories of the variable called `name`; none if this side has no such variable. */
static size_t list_categories(const mw_counts *counts, mw_side side, const char *name,
                              int32_t *points)
{
    size_t count = 0;
    if (counts->form == MW_GIVEN_TABLE || (side == MW_ROWS && counts->variable_of))
        return 0;
    for (size_t i = 0; i < counts->labels[side].count; i++) {
        const size_t variable = counts->variable_of ? (size_t)counts->variable_of[i] : side;
        if (mw_same_ignoring_case(counts->variables.text[variable], name))
            points[count++] = (int32_t)i;
    }
    return count;
}

/* "a|b|c", or "variable=a|b|c". It gives no points unless this side has them all. */
static mw_status list_steps(mw_run *run, const mw_counts *counts, mw_side side, const char *item,
                            int32_t *points, size_t *count)
{
    const char *equals = counts->form == MW_GIVEN_TABLE ? NULL : strchr(item, '=');
    const int n_prefixed = equals && counts->variable_of ? (int)(equals - item) : 0;
    mw_labels steps;
    MW_TRY(mw_split(run, equals ? equals + 1 : item, '|', &steps));
    *count = 0;
    for (size_t s = 0; s < steps.count && steps.count <= counts->labels[side].count; s++) {
        const char *label;
        int32_t *matches;
        size_t n_matches;
        MW_TRY(mw_format(run, &label, "%.*s%s%s", n_prefixed, item, n_prefixed ? ":" : "",
                         steps.text[s]));
        MW_TRY(mw_select_labels(run, counts->labels[side], label, &matches, &n_matches));
        if (n_matches == 0)
            return MW_OK;
        points[s] = matches[0];
        *count = s + 1 == steps.count ? steps.count : 0;
    }
    return MW_OK;
}

static mw_status order_variable(mw_run *run, const mw_counts *counts, mw_side side,
                                const char *name, int32_t *points, size_t *count)
{
    const size_t n_categories = *count;
    MW_TRY(sort_by_number(run, counts, side, points, count));
    if (*count >= 2 && *count + 1 >= n_categories)
        return MW_OK;
    return mw_fail(run, MW_BAD_USAGE,
                   "--ordered: the categories of \"%.100s\" hold no numbers to order them by. List "
                   "them in order, as in --ordered '%.100s=low|middle|high'",
                   name, name);
}

static mw_status list_points(mw_run *run, const mw_counts *counts, mw_side side, const char *item,
                             int32_t **points, size_t *count)
{
    MW_NEW_UNSET(run, *points, counts->labels[side].count);
    if (strchr(item, '|'))
        return list_steps(run, counts, side, item, *points, count);
    *count = list_categories(counts, side, item, *points);
    if (*count > 0)
        return order_variable(run, counts, side, item, *points, count);
    const bool is_all = mw_same_ignoring_case(item, side == MW_ROWS ? "rows" : "columns");
    return mw_select_labels(run, counts->labels[side], is_all ? "*" : item, points, count);
}

static mw_status add_listed(mw_run *run, mw_ca_analysis *job, const char *item)
{
    for (mw_side side = job->counts.variable_of ? MW_COLUMNS : MW_ROWS; side <= MW_COLUMNS;
         side++) {
        int32_t *points;
        size_t count;
        MW_TRY(list_points(run, &job->counts, side, item, &points, &count));
        if (count >= 2)
            return add_trajectory(run, job, side, points, count);
    }
    return mw_fail(run, MW_BAD_USAGE,
                   "--ordered: \"%.200s\" names no two rows, columns or categories of %s. Give a "
                   "variable, a pattern such as 'M*', a range first:last, or labels as 'a|b|c'",
                   item, job->counts.source);
}

mw_status mw_find_trajectories(mw_run *run, const char *ordered, mw_ca_analysis *job)
{
    if (!ordered) {
        MW_TRY(find_numbered(run, job, MW_ROWS));
        return find_numbered(run, job, MW_COLUMNS);
    }
    mw_labels items = {0};
    if (!mw_same_ignoring_case(ordered, "none"))
        MW_TRY(mw_split(run, ordered, ',', &items));
    for (size_t k = 0; k < items.count; k++)
        MW_TRY(add_listed(run, job, items.text[k]));
    return MW_OK;
}
