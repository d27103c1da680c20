#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/proximity_forms.h"
#include "core/result.h"
#include "core/text.h"
#include "core/totals.h"
#include "methods/scaling/triads/listing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RESPELT = 1000, MOST_NAMED = 3 };

int mw_compare_triads(const void *a, const void *b)
{
    const int32_t *first = ((const mw_triad *)a)->object, *second = ((const mw_triad *)b)->object;
    for (int way = 0; way < MW_TRIAD_WAYS; way++)
        if (first[way] != second[way])
            return first[way] < second[way] ? -1 : 1;
    return 0;
}

/* To the next cell in row-major order. */
static void step_on(const mw_tensor *x, mw_triad *cell)
{
    for (int way = x->n_modes - 1; way >= 0 && (size_t)++cell->object[way] == x->extent[way]; way--)
        cell->object[way] = 0;
}

/* A square table's diagonal may be blank, since it says nothing of symmetry. */
static mw_status list_tensor(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                             const mw_tensor *x, mw_triad_listing *listing)
{
    *listing = (mw_triad_listing){.n_ways = x->n_modes};
    for (int way = 0; way < x->n_modes; way++) {
        listing->way_names[way] = x->modes[way].name;
        listing->levels[way] = x->modes[way].labels;
        if (x->extent[way] != x->extent[0])
            return mw_fail(run, MW_BAD_DATA,
                           "%s has %zu levels in one way and %zu in another. Give every way the "
                           "same objects",
                           mw_source_name(data), x->extent[0], x->extent[way]);
    }
    MW_NEW_UNSET(run, listing->cells, x->n_cells);
    mw_triad cell = {0};
    for (size_t at = 0; at < x->n_cells; at++, step_on(x, &cell)) {
        cell.value = x->values[at];
        const bool is_diagonal = x->n_modes == 2 && cell.object[0] == cell.object[1];
        if (isnan(cell.value) && (is_diagonal || run->common->absent == MW_ABSENT_ZERO))
            cell.value = 0;
        if (rules->counts && !(cell.value >= 0)) {
            const char *name;
            MW_TRY(mw_name_cell(run, x, at, &name));
            return mw_fail(run, MW_BAD_DATA, "%s: the cell (%s) %s", mw_source_name(data), name,
                           cell.value < 0 ? "is a negative count. Correct it"
                                          : "is empty. Fill it in, or say --absent zero");
        }
        listing->cells[listing->n_cells++] = cell;
    }
    return MW_OK;
}

static mw_status read_square(mw_run *run, const mw_data *data, mw_tensor *x)
{
    mw_proximities p = {0};
    MW_TRY(mw_read_square(run, data, &(mw_proximity_rules){0}, &p));
    if (p.frame && mw_has_ability(run, MW_READS_COUNTS))
        MW_TRY(mw_refuse_totals(run, p.frame));
    *x = (mw_tensor){.n_modes = 2,
                     .extent = {p.n_objects, p.n_objects},
                     .n_cells = p.n_objects * p.n_objects,
                     .values = p.values,
                     .modes = {{"row", p.objects.labels}, {"column", p.objects.labels}}};
    return MW_OK;
}

static mw_status list_as_given(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                               mw_triad_listing *listing)
{
    const bool is_table = data->kind == MW_TABLE && !run->common->split_columns;
    if (is_table)
        MW_TRY(mw_list_triad_rows(run, data, rules, listing));
    if (listing->n_ways > 0)
        return MW_OK;
    mw_tensor x;
    if (rules->takes_pairs && (is_table || (data->kind == MW_ARRAY && data->array.n_modes == 2)))
        MW_TRY(read_square(run, data, &x));
    else
        MW_TRY(mw_read_tensor(
            run, data, &(mw_tensor_rules){.min_modes = 3, .max_modes = 3, .keeps_missing = true},
            &x));
    return list_tensor(run, data, rules, &x, listing);
}

mw_status mw_match_objects(mw_run *run, mw_labels labels, mw_labels known, int32_t **positions)
{
    int32_t *own = NULL;
    MW_TRY(mw_match_labels(run, labels, known, positions));
    if (MW_MAX(labels.count, known.count) > MOST_RESPELT)
        return MW_OK;
    MW_TRY(mw_match_labels(run, known, labels, &own));
    for (size_t i = 0; i < labels.count; i++) {
        if ((*positions)[i] != MW_MISSING_CODE || mw_parse_number(labels.text[i], &(double){0}))
            continue;
        for (size_t k = 0; k < known.count; k++)
            if (own[k] == MW_MISSING_CODE && mw_same_ignoring_case(labels.text[i], known.text[k]))
                (*positions)[i] = (int32_t)k;
    }
    return MW_OK;
}

/* Turns each way's levels into positions among the objects of all ways. */
static mw_status unite_objects(mw_run *run, const mw_data *data, const mw_triad_listing *listing,
                               mw_mode *objects)
{
    mw_dictionary all = {0};
    int32_t *code[MW_TRIAD_WAYS] = {0};
    for (int way = 0; way < listing->n_ways; way++) {
        const mw_labels levels = listing->levels[way];
        const size_t n_before = all.count;
        MW_TRY(mw_match_objects(run, levels, mw_dictionary_labels(&all), &code[way]));
        for (size_t i = 0; i < levels.count; i++)
            if (code[way][i] == MW_MISSING_CODE)
                MW_TRY(mw_dictionary_add(run, &all, levels.text[i], strlen(levels.text[i]),
                                         &code[way][i]));
        if (n_before > 0 && levels.count > 0 && all.count == n_before + levels.count)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the row labels differ from the column labels: \"%.100s\" and "
                           "\"%.100s\" have no object in common. Give each object the same name in "
                           "every way",
                           mw_source_name(data), listing->way_names[0], listing->way_names[way]);
    }
    MW_TRY(mw_sort_mode(run, "objects", mw_dictionary_labels(&all), objects));
    for (size_t at = 0; at < listing->n_cells; at++)
        for (int way = 0; way < listing->n_ways; way++) {
            int32_t *object = &listing->cells[at].object[way];
            *object = objects->write_order[code[way][*object]];
        }
    return MW_OK;
}

static mw_status merge_repeats(mw_run *run, const mw_data *data, bool adds, mw_triads *triads)
{
    mw_triad *cells = triads->cells;
    size_t n_kept = 0;
    bool is_sorted = true;
    for (size_t at = 1; at < triads->n_cells && is_sorted; at++)
        is_sorted = mw_compare_triads(&cells[at - 1], &cells[at]) <= 0;
    if (!is_sorted)
        qsort(cells, triads->n_cells, sizeof *cells, mw_compare_triads);
    for (size_t at = 0; at < triads->n_cells; at++) {
        const char *const *names = triads->objects.labels.text;
        if (n_kept == 0 || mw_compare_triads(&cells[n_kept - 1], &cells[at]) != 0)
            cells[n_kept++] = cells[at];
        else if (adds)
            cells[n_kept - 1].value += cells[at].value;
        else
            return mw_fail(run, MW_BAD_DATA,
                           "%s lists \"%.80s\", \"%.80s\", \"%.80s\" twice. Keep one of the rows",
                           mw_source_name(data), names[cells[at].object[0]],
                           names[cells[at].object[1]], names[cells[at].object[2]]);
    }
    triads->n_cells = n_kept;
    return MW_OK;
}

mw_status mw_read_triads(mw_run *run, const mw_data *data, const mw_triad_rules *rules,
                         mw_triads *triads)
{
    mw_triad_listing listing = {0};
    MW_TRY(list_as_given(run, data, rules, &listing));
    *triads = (mw_triads){listing.n_ways, .n_cells = listing.n_cells, .cells = listing.cells,
                          .is_tally = listing.is_tally};
    memcpy((void *)triads->way_names, (const void *)listing.way_names, sizeof listing.way_names);
    MW_TRY(unite_objects(run, data, &listing, &triads->objects));
    triads->n_objects = triads->objects.labels.count;
    if (triads->n_objects < 2 || triads->n_cells == 0)
        return mw_fail(run, MW_BAD_DATA, "%s has %s, so there is nothing to compare",
                       mw_source_name(data),
                       triads->n_cells == 0 ? "no complete row" : "only one object");
    return merge_repeats(run, data, rules->counts || triads->is_tally, triads);
}

mw_status mw_name_lone_objects(mw_run *run, const mw_triads *triads, const char **listed)
{
    unsigned *ways;
    const char **names;
    size_t count = 0;
    MW_NEW(run, ways, triads->n_objects);
    MW_NEW(run, names, triads->n_objects);
    for (size_t at = 0; at < triads->n_cells; at++)
        for (unsigned way = 0; way < (unsigned)triads->n_ways; way++)
            ways[triads->cells[at].object[way]] |= 1U << way;
    for (size_t object = 0; object < triads->n_objects; object++)
        if (__builtin_popcount(ways[object]) == 1)
            names[count++] = triads->objects.labels.text[object];
    *listed = NULL;
    return count > 0 ? mw_list_in_words(run, (mw_labels){count, names}, MOST_NAMED, listed) : MW_OK;
}

mw_status mw_warn_of_lone_objects(mw_run *run, const char *listed)
{
    if (!listed)
        return MW_OK;
    return mw_warn(run,
                   "The labels differ between the ways: only one of them has %s. If that is "
                   "another spelling of an object, it makes the table look asymmetric.",
                   listed);
}
