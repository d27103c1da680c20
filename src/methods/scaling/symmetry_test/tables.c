/* Where the asymmetry lies: cell by cell, and in the margins. */
#include "core/result.h"
#include "methods/scaling/symmetry_test/report.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NAMED = 3 };

/* Beyond it a cell's residual is worth naming. */
static const double NOTABLE = 2;

typedef struct departure {
    mw_triad cell; /* first, for mw_compare_triads */
    double expected, residual, chi2;
} departure;

enum { DEPARTURE_STRIDE = sizeof(departure) / sizeof(double) };

static int by_contribution(const void *a, const void *b)
{
    const departure *first = a, *second = b;
    if (first->chi2 != second->chi2)
        return first->chi2 > second->chi2 ? -1 : 1;
    return mw_compare_triads(a, b);
}

static mw_status list_departures(mw_run *run, const mw_orbits *orbits, departure **list)
{
    MW_NEW(run, *list, orbits->n_cells);
    for (size_t orbit = 0; orbit < orbits->n_orbits; orbit++) {
        const double expected = mw_expected_in_orbit(orbits, orbit);
        const double variance = expected * (1 - 1 / (double)mw_orbit_size(orbits, orbit));
        for (size_t at = orbits->start[orbit]; at < orbits->start[orbit + 1]; at++) {
            const double excess = orbits->cells[at].value - expected;
            (*list)[at] = (departure){orbits->cells[at], expected, excess / sqrt(variance),
                                      excess * (excess / expected)};
        }
    }
    qsort(*list, orbits->n_cells, sizeof **list, by_contribution);
    return MW_OK;
}

static mw_status name_cells(mw_run *run, const mw_triads *table, const departure *list,
                            size_t count, mw_labels *labels)
{
    const char *const *objects = table->objects.labels.text;
    const char **text;
    MW_NEW(run, text, count);
    for (size_t at = 0; at < count; at++) {
        const int32_t *object = list[at].cell.object;
        MW_TRY(mw_format(run, &text[at], "%s → %s%s%s", objects[object[0]], objects[object[1]],
                         table->n_ways == 2 ? "" : " → ",
                         table->n_ways == 2 ? "" : objects[object[2]]));
    }
    *labels = (mw_labels){count, text};
    return MW_OK;
}

static mw_status name_drivers(mw_run *run, const departure *list, mw_labels labels)
{
    const char *named[MOST_NAMED], *sentence;
    size_t n_named = 0;
    for (size_t at = 0; at < labels.count && n_named < MOST_NAMED; at++)
        if (list[at].residual > NOTABLE)
            MW_TRY(mw_format(run, &named[n_named++], "%.200s (%g against %.1f)", labels.text[at],
                             list[at].cell.value, list[at].expected));
    if (n_named == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_named, named}, MOST_NAMED, &sentence));
    return mw_add_finding(run, "Furthest above what symmetry expects: %s.", sentence);
}

mw_status mw_report_asymmetric_cells(mw_run *run, const mw_triads *table, const mw_orbits *orbits)
{
    static const char *const ways[] = {"first", "second", "third"};
    if (orbits->n_cells == 0)
        return mw_warn(run,
                       "Every case stays with one object, so the table is symmetric as it is.");
    departure *list = NULL;
    mw_labels labels;
    int32_t *objects;
    MW_TRY(list_departures(run, orbits, &list));
    MW_TRY(name_cells(run, table, list, orbits->n_cells, &labels));
    MW_TRY(name_drivers(run, list, labels));
    MW_TRY(mw_begin_labelled_table(run, "cells", labels));
    MW_NEW(run, objects, labels.count);
    for (int way = 0; way < table->n_ways && way < MW_TRIAD_WAYS; way++) {
        for (size_t at = 0; at < labels.count; at++)
            objects[at] = list[at].cell.object[way];
        MW_TRY(mw_add_text_column(run, ways[way], objects, table->objects.labels));
    }
    MW_TRY(mw_add_column(run, "observed", &list->cell.value, DEPARTURE_STRIDE));
    MW_TRY(mw_add_column(run, "expected", &list->expected, DEPARTURE_STRIDE));
    MW_TRY(mw_add_column(run, "residual", &list->residual, DEPARTURE_STRIDE));
    MW_TRY(mw_add_column(run, "chi2", &list->chi2, DEPARTURE_STRIDE));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "The cells that drive the result",
                        .caption = "A bar to the right is an order that occurs more often than the "
                                   "other orders of the same objects. Chance seldom passes the "
                                   "lines at 2.",
                        .tables = MW_LABELS_OF("cells"),
                        .settings = MW_SETTINGS({"value", .text = "residual"},
                                                {"limit", .text = "20"}, {"rule-x", .text = "-2,2"},
                                                {"x-title", .text = "Standardised residual"})});
}

mw_status mw_report_margins(mw_run *run, const mw_triads *table)
{
    double *margin;
    const char *lone;
    MW_TRY(mw_name_lone_objects(run, table, &lone));
    MW_TRY(mw_warn_of_lone_objects(run, lone));
    MW_TRY(mw_begin_mode_table(run, "margins", &table->objects));
    for (int way = 0; way < table->n_ways; way++) {
        MW_NEW(run, margin, table->n_objects);
        for (size_t at = 0; at < table->n_cells; at++)
            margin[table->cells[at].object[way]] += table->cells[at].value;
        MW_TRY(
            mw_add_column(run, *table->way_names[way] ? table->way_names[way] : "way", margin, 1));
    }
    return mw_add_view(run,
                       &(mw_view){.kind = "bars",
                                  .title = "The margins",
                                  .caption = "How often each object occurs in each way. With equal "
                                             "margins, its bars are of one length.",
                                  .tables = MW_LABELS_OF("margins"),
                                  .settings = MW_SETTINGS({"x-title", .text = "Cases"})});
}
