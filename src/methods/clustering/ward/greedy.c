/* The tree one merge at a time, for any criterion. Clusters stand in order of age, and each knows
 * its cheapest partner among the earlier ones. When that partner is gone its cost is still a lower
 * bound, so the cluster searches again only once that bound is the least of all (Mullner 2011). */
#include "core/memory.h"
#include "methods/clustering/centres/distances.h"
#include "methods/clustering/ward/agglomerate.h"
#include "methods/clustering/ward/rises.h"

enum { GONE = -1 };

typedef struct queue {
    const mw_ward_leaves *leaves;
    size_t length, n_live;
    mw_ward_ledger ledger;
    int32_t *leaf;    /* one of each cluster's, whose row of `table` it uses */
    int32_t *partner; /* a place, or GONE */
    double *rise;
    /* Centres; or squared distances between centres, which the later of two clusters holds. */
    mw_matrix table;
    mw_matrix targets; /* the centres again, by place */
    double *values;
} queue;

static bool is_gone(const queue *line, int32_t place)
{
    return place == GONE || isnan(line->ledger.mass[place]);
}

static double squared_distance(const queue *line, size_t a, size_t b)
{
    const double *later = mw_row(line->table, line->leaf[MW_MAX(a, b)]);
    const size_t earlier = line->leaf[MW_MIN(a, b)];
    return line->leaves->points->are_distances
               ? later[earlier]
               : mw_squared_distance(later, mw_row(line->table, earlier), line->table.n_columns);
}

static size_t find_least(const double *values, size_t count)
{
    double least = INFINITY;
    size_t place = count;
    for (size_t t = 0; t < count; t++)
        if (__builtin_expect(values[t] < least, false))
            least = values[t], place = t;
    return place;
}

static void find_partner(const mw_run *run, const queue *line, size_t own)
{
    if (line->leaves->points->are_distances) {
        for (size_t t = 0; t < own; t++)
            line->values[t] = mw_row(line->table, line->leaf[own])[line->leaf[t]];
    } else {
        MW_DISPATCH(run, mw_distances_to_targets)
        (line->table, &line->leaf[own], 1, mw_columns(line->targets, 0, own), line->values);
    }
    MW_DISPATCH(run, mw_find_ward_rises)(&line->ledger, own, line->values);
    const size_t partner = find_least(line->values, own);
    line->partner[own] = partner < own ? (int32_t)partner : GONE;
    line->rise[own] = partner < own ? line->values[partner] : INFINITY;
}

static void append(const mw_run *run, queue *line, int32_t leaf, double mass, double within)
{
    const size_t own = line->length++;
    line->leaf[own] = leaf;
    line->ledger.mass[own] = mass;
    if (line->ledger.within) {
        line->ledger.within[own] = within;
        line->ledger.cost[own] = mw_cluster_cost((mw_criterion){true, 1}, mass, within);
    }
    mw_set_target(line->targets, own, mw_row(line->table, leaf));
    find_partner(run, line, own);
}

/* For distances this is the formula of Lance and Williams. */
static void merge(const mw_run *run, queue *line, size_t a, size_t b)
{
    const mw_ward_ledger *ledger = &line->ledger;
    const double mass = ledger->mass[a] + ledger->mass[b], share = ledger->mass[b] / mass;
    const double apart = squared_distance(line, a, b), squares = ledger->mass[a] * share * apart;
    double *row = mw_row(line->table, line->leaf[a]);
    ledger->mass[a] = ledger->mass[b] = NAN;
    line->rise[a] = line->rise[b] = INFINITY;
    if (line->leaves->points->are_distances) {
        for (size_t t = 0; t < line->length; t++)
            if (!is_gone(line, (int32_t)t))
                row[line->leaf[t]] = (1 - share) * (squared_distance(line, a, t) - share * apart) +
                                     share * squared_distance(line, b, t);
    } else {
        for (size_t j = 0; j < line->table.n_columns; j++)
            row[j] += share * (mw_row(line->table, line->leaf[b])[j] - row[j]);
    }
    const double within =
        ledger->within ? ledger->within[a] + ledger->within[b] + squares / ledger->unit : 0;
    append(run, line, line->leaf[a], mass, MW_MAX(0, within));
    line->n_live--;
}

static void close_gaps(queue *line, int32_t *new_place)
{
    const mw_ward_ledger *ledger = &line->ledger;
    size_t length = 0;
    for (size_t t = 0; t < line->length; t++) {
        new_place[t] = is_gone(line, (int32_t)t) ? GONE : (int32_t)length;
        if (new_place[t] == GONE)
            continue;
        line->leaf[length] = line->leaf[t];
        line->partner[length] = line->partner[t] == GONE ? GONE : new_place[line->partner[t]];
        line->rise[length] = line->rise[t];
        ledger->mass[length] = ledger->mass[t];
        if (ledger->within)
            ledger->within[length] = ledger->within[t], ledger->cost[length] = ledger->cost[t];
        mw_set_target(line->targets, length++, mw_row(line->table, line->leaf[t]));
    }
    line->length = length;
}

static mw_status copy_table(mw_run *run, const mw_ward_leaves *leaves, mw_matrix *table)
{
    const mw_points *points = leaves->points;
    const size_t n = leaves->count, width = points->are_distances ? n : points->rows.n_columns;
    MW_TRY(
        mw_check_memory(run, sizeof(double) * (double)n * (double)width, "a tree of %zu rows", n));
    MW_TRY(mw_scratch_matrix(run, n, width, table));
    for (size_t s = 0; s < n; s++)
        for (size_t j = 0; j < (points->are_distances ? s : width); j++)
            mw_row(*table, s)[j] = mw_row(
                points->rows, leaves->row[s])[points->are_distances ? (size_t)leaves->row[j] : j];
    return MW_OK;
}

static mw_status line_up(mw_run *run, mw_criterion criterion, size_t room, queue *line)
{
    const mw_ward_leaves *leaves = line->leaves;
    MW_TRY(copy_table(run, leaves, &line->table));
    MW_TRY(mw_new_targets(run, leaves->points->are_distances ? 0 : line->table.n_columns, room,
                          &line->targets));
    MW_NEW(run, line->values, line->targets.stride);
    MW_NEW(run, line->leaf, room);
    MW_NEW(run, line->partner, room);
    MW_NEW(run, line->rise, room);
    MW_NEW(run, line->ledger.mass, room);
    if (criterion.is_log) {
        MW_NEW(run, line->ledger.within, room);
        MW_NEW(run, line->ledger.cost, room);
    }
    for (size_t s = 0; s < leaves->count; s++) {
        append(run, line, (int32_t)s, leaves->mass[s], 0);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_join_greedily(mw_run *run, const mw_ward_leaves *leaves, mw_criterion criterion,
                           mw_join *joins)
{
    const size_t room = leaves->count + leaves->count / 8 + 2;
    queue line = {leaves, .n_live = leaves->count, .ledger.unit = criterion.floor};
    int32_t *new_place;
    MW_NEW(run, new_place, room);
    MW_TRY(line_up(run, criterion, room, &line));
    for (double height = 0; line.n_live > 1;) {
        MW_TRY(mw_poll(run));
        const size_t own = find_least(line.rise, line.length);
        if (own == line.length)
            return mw_fail(run, MW_BAD_DATA,
                           "the criterion left the range of numbers. Rescale very large or very "
                           "small values");
        const int32_t partner = line.partner[own];
        if (is_gone(&line, partner)) {
            find_partner(run, &line, own);
            continue;
        }
        /* The sum of squares has no inversions but those of rounding. */
        height = criterion.is_log ? line.rise[own] : MW_MAX(height, line.rise[own]);
        *joins++ = (mw_join){leaves->row[line.leaf[own]], leaves->row[line.leaf[partner]], height};
        merge(run, &line, own, (size_t)partner);
        if (line.length > line.n_live + line.n_live / 8)
            close_gaps(&line, new_place);
    }
    return MW_OK;
}
