/* What the searches over variables and cases found. */
#include "core/result.h"
#include "methods/prediction/lda/report.h"

enum { SIZE, ERROR, SHORTFALL, MEAN_ERROR, N_SUBSETS, IS_CHOSEN, N_FIGURES };

/* The rungs of some ladders that were reached, as the rows of a table. */
typedef struct listing {
    size_t count;
    int32_t *ladder;
    double (*figures)[N_FIGURES];
    const char **members;
    double n_tried;
} listing;

static mw_status list_members(mw_run *run, mw_labels names, const mw_lda_rung *rung, size_t most,
                              const char **text)
{
    mw_lda_list in_order;
    mw_labels members;
    MW_TRY(mw_lda_sort_items(run, rung, &in_order));
    MW_TRY(mw_lda_name_items(run, names, in_order, &members));
    *text = "";
    return members.count > 0 ? mw_list_in_words(run, members, most, text) : MW_OK;
}

static mw_status list_rungs(mw_run *run, const mw_lda_ladder *ladders, size_t n_ladders,
                            const mw_lda_rung *chosen, mw_labels names, listing *rows)
{
    size_t room = 0;
    for (size_t l = 0; l < n_ladders; l++)
        room += ladders[l].most + 1;
    *rows = (listing){0};
    MW_NEW(run, rows->ladder, room);
    MW_NEW(run, rows->figures, room);
    MW_NEW(run, rows->members, room);
    for (size_t l = 0; l < n_ladders; l++)
        for (size_t size = 0; size <= ladders[l].most; size++) {
            const mw_lda_rung *rung = &ladders[l].rungs[size];
            if (rung->n_tried == 0)
                continue;
            double *figures = rows->figures[rows->count];
            figures[SIZE] = (double)size;
            figures[ERROR] = rung->loss.error;
            figures[SHORTFALL] = rung->loss.shortfall;
            figures[MEAN_ERROR] = rung->error_sum / rung->n_tried;
            figures[IS_CHOSEN] = rung == chosen;
            rows->n_tried += figures[N_SUBSETS] = rung->n_tried;
            rows->ladder[rows->count] = (int32_t)l;
            MW_TRY(list_members(run, names, rung, size, &rows->members[rows->count++]));
        }
    return MW_OK;
}

static mw_status add_rungs(mw_run *run, const mw_lda_problem *problem, const listing *rows,
                           const char *members)
{
    static const char *const names[] = {"size",       "error",   "shortfall",
                                        "mean_error", "subsets", "chosen"};
    for (size_t f = 0; f < N_FIGURES; f++)
        if (f != SHORTFALL || problem->favoured != MW_MISSING_CODE)
            MW_TRY(mw_add_column(run, names[f], *rows->figures + f, N_FIGURES));
    return mw_add_text_column(run, members, NULL, (mw_labels){rows->count, rows->members});
}

static mw_status name_criterion(mw_run *run, const mw_lda_problem *problem, const char **name)
{
    const mw_lda_judgement judge = problem->options->judge;
    *name = "leave-one-out error";
    if (judge != MW_LDA_BY_LEAVE_ONE_OUT)
        MW_TRY(mw_format(run, name, "%s%zu-fold error",
                         judge == MW_LDA_BY_BOTH ? "leave-one-out or " : "", problem->n_folds));
    if (problem->favoured == MW_MISSING_CODE)
        return MW_OK;
    return mw_format(run, name, "%s in %s, with no other class's getting worse", *name,
                     problem->data.classes.labels.text[problem->favoured]);
}

static mw_status plot_rungs(mw_run *run, const char *table, const char *title,
                            const char *criterion, bool by_class)
{
    const char *caption;
    MW_TRY(mw_format(run, &caption,
                     "The best subset of each size, by %s. These rates are optimistic, since they "
                     "made the choice.",
                     criterion));
    const mw_value settings[] = {{"x", .text = "size"},
                                 {"y", .text = "error"},
                                 {"x-title", .text = by_class ? "Cases deleted" : "Variables"},
                                 {"y-title", .text = "Error rate"},
                                 {"series", .text = "class"}};
    return mw_add_view(
        run,
        &(mw_view){"selection", title, caption, {1, &table}, .settings = {4 + by_class, settings}});
}

static mw_status add_selection(mw_run *run, const mw_lda_problem *problem,
                               const mw_lda_ladder *ladder, const char *criterion)
{
    const mw_labels names = problem->data.cases.names;
    const mw_lda_rung *best = mw_lda_best_rung(ladder);
    listing rows;
    const char *list;
    MW_TRY(list_rungs(run, ladder, 1, best, names, &rows));
    MW_TRY(mw_begin_table(run, "selection", rows.count));
    MW_TRY(add_rungs(run, problem, &rows, "variables"));
    MW_TRY(mw_add_count(run, "variable_subsets", (size_t)rows.n_tried));
    MW_TRY(list_members(run, names, best, 12, &list));
    MW_TRY(mw_add_finding(run, "The search kept %zu of %zu variables: %s.", best->loss.size,
                          names.count, list));
    MW_TRY(
        mw_add_procedure(run,
                         "Variables were chosen %s (%.0f subsets of up to %zu) by %s; ties went "
                         "to fewer variables, and then to classes that lie further apart.",
                         problem->options->select == MW_LDA_ALL ? "from all subsets" : "stepwise",
                         rows.n_tried, (size_t)rows.figures[rows.count - 1][SIZE], criterion));
    return plot_rungs(run, "selection", "Choice of variables", criterion, false);
}

static mw_status add_deletions(mw_run *run, const mw_lda_problem *problem,
                               const mw_lda_choice *choice, const char *criterion)
{
    const mw_labels classes = problem->data.classes.labels, cases = problem->data.cases.labels;
    const size_t n_deleted = choice->deleted->loss.size;
    listing rows;
    const char *list;
    MW_TRY(list_rungs(run, choice->deletions, classes.count, choice->deleted, cases, &rows));
    MW_TRY(mw_begin_table(run, "deletions", rows.count));
    MW_TRY(mw_add_text_column(run, "class", rows.ladder, classes));
    MW_TRY(add_rungs(run, problem, &rows, "cases"));
    MW_TRY(mw_add_count(run, "deletion_subsets", (size_t)rows.n_tried));
    MW_TRY(mw_add_count(run, "deleted_cases", n_deleted));
    MW_TRY(list_members(run, cases, choice->deleted, n_deleted, &list));
    if (n_deleted == 0)
        MW_TRY(mw_add_finding(run, "No deletion of cases lowers the error."));
    else
        MW_TRY(mw_add_finding(run, "The rule was fitted without %zu case%s of class %s: %s.",
                              n_deleted, mw_plural(n_deleted),
                              classes.text[problem->data.classes.of_row[*choice->deleted->items]],
                              list));
    MW_TRY(
        mw_add_procedure(run,
                         "In each class, all subsets of up to %d cases with the most negative "
                         "sample influence were deleted in turn (%.0f subsets), and the smallest "
                         "was taken that gave the remaining cases the least %s.",
                         problem->options->n_deletable, rows.n_tried, criterion));
    return plot_rungs(run, "deletions", "Deletion of cases", criterion, true);
}

mw_status mw_lda_add_searches(mw_run *run, const mw_lda_problem *problem,
                              const mw_lda_choice *choice)
{
    const char *criterion;
    MW_TRY(name_criterion(run, problem, &criterion));
    if (choice->selection.rungs)
        MW_TRY(add_selection(run, problem, &choice->selection, criterion));
    return choice->deletions ? add_deletions(run, problem, choice, criterion) : MW_OK;
}
