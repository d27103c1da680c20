#include "methods/prediction/fm/target.h"

#include "core/result.h"
#include "core/roles.h"
#include "methods/prediction/classifier/classes.h"
#include "methods/prediction/fm/cells.h"

#include <math.h>

/* A target counts as a rating scale if it has so few values, each used so often on average. */
enum { MOST_SCALE_POINTS = 21, FEWEST_USES = 10 };

typedef struct few_values {
    size_t count; /* MOST_SCALE_POINTS + 1 stands for any more */
    double lowest, highest;
} few_values;

static few_values count_values(const mw_column *numeric, size_t n_rows)
{
    double seen[MOST_SCALE_POINTS + 1];
    few_values few = {0, INFINITY, -INFINITY};
    for (size_t i = 0; i < n_rows && few.count <= MOST_SCALE_POINTS; i++) {
        const double value = mw_number_at(numeric, i);
        bool is_new = !isnan(value);
        for (size_t k = 0; k < few.count; k++)
            is_new &= seen[k] != value;
        if (is_new) {
            seen[few.count++] = value;
            few.lowest = fmin(few.lowest, value);
            few.highest = fmax(few.highest, value);
        }
    }
    return few;
}

static mw_status fail_for_want_of_values(mw_run *run, const mw_data *data, const mw_column *column,
                                         size_t n_values)
{
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the target \"%.100s\" %s, so there is nothing to learn. Give rows that "
                   "differ in it, or choose another --target",
                   mw_source_name(data), column->name,
                   n_values == 0 ? "is empty" : "has only one class or value");
}

static mw_status learn_classes(mw_run *run, const mw_data *data, const mw_column *column,
                               mw_fm_target *target)
{
    mw_labels classes;
    MW_TRY(mw_list_classes(run, data, column, &classes));
    if (classes.count < 2)
        return fail_for_want_of_values(run, data, column, classes.count);
    if (classes.count > 2) {
        const char *list;
        MW_TRY(mw_list_in_words(run, classes, 5, &list));
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" has %zu classes (%.400s), and fm tells only two "
                       "apart. Merge them, or pick two with --where",
                       mw_source_name(data), column->name, classes.count, list);
    }
    target->classes = classes;
    target->centre = target->scale = 0.5; /* which takes 0 and 1 to -1 and 1 */
    return MW_OK;
}

mw_status mw_fm_learn_target(mw_run *run, const mw_data *data, const mw_column *column,
                             const mw_fm_options *options, mw_fm_target *target)
{
    *target = (mw_fm_target){
        .is_probit = options->solver == MW_FM_MCMC, .lowest = -INFINITY, .highest = INFINITY};
    bool is_numeric;
    MW_TRY(mw_holds_values(run, data, column, false, &is_numeric));
    const bool is_open = options->task == MW_FM_ANY_TASK;
    if (options->task == MW_FM_CLASSIFICATION ||
        (is_open && (!is_numeric || (!column->numbers && column->levels.count == 2))))
        return learn_classes(run, data, column, target);

    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, data, column, &numeric));
    const few_values few = count_values(&numeric, data->table.n_rows);
    if (few.count < 2)
        return fail_for_want_of_values(run, data, column, few.count);
    if (is_open && few.count == 2)
        return learn_classes(run, data, column, target);
    mw_fm_measure_column(&numeric, data->table.n_rows, &target->centre, &target->scale);
    if (few.count <= MOST_SCALE_POINTS && data->table.n_rows >= FEWEST_USES * few.count) {
        target->lowest = few.lowest;
        target->highest = few.highest;
    }
    return MW_OK;
}

mw_status mw_fm_read_target(mw_run *run, const mw_data *data, const mw_column *column,
                            const mw_fm_target *target, mw_column *values)
{
    if (!mw_fm_classifies(target))
        return mw_column_as_numbers(run, data, column, values);
    mw_classes classes;
    double *numbers;
    MW_TRY(mw_match_classes(run, data, column, target->classes, &classes));
    MW_NEW_UNSET(run, numbers, classes.n_rows);
    for (size_t i = 0; i < classes.n_rows; i++)
        numbers[i] = classes.of_row[i] == MW_MISSING_CODE ? NAN : (double)classes.of_row[i];
    mw_release(run, classes.of_row);
    mw_release(run, classes.known);
    *values = (mw_column){.name = column->name, .numbers = numbers, .stride = 1};
    return MW_OK;
}

double mw_fm_expect(const mw_fm_target *target, double score)
{
    if (!mw_fm_classifies(target))
        return target->centre + target->scale * score;
    return target->is_probit ? erfc(-score * M_SQRT1_2) / 2 : 1 / (1 + exp(-score));
}

double mw_fm_clamp(const mw_fm_target *target, double prediction)
{
    return MW_MIN(target->highest, MW_MAX(target->lowest, prediction));
}

enum { CENTRE, SCALE, HAS_ENDS, LOWEST, HIGHEST, IS_PROBIT, N_SAVED };

mw_status mw_fm_save_target(mw_run *run, const mw_fm_target *target)
{
    const bool has_ends = isfinite(target->lowest);
    const double saved[N_SAVED] = {[CENTRE] = target->centre,
                                   [SCALE] = target->scale,
                                   [HAS_ENDS] = has_ends,
                                   [LOWEST] = has_ends ? target->lowest : 0,
                                   [HIGHEST] = has_ends ? target->highest : 0,
                                   [IS_PROBIT] = target->is_probit};
    MW_TRY(mw_add_part(run, &(mw_part){"target", MW_DOUBLES, 1, {N_SAVED}, saved}));
    return mw_add_labels_part(run, "classes", target->classes);
}

mw_status mw_fm_load_target(mw_run *run, mw_fm_target *target)
{
    mw_part part = {"target", MW_DOUBLES, 1, {N_SAVED}, NULL};
    MW_TRY(mw_get_part(run, &part));
    const double *saved = part.values;
    *target = (mw_fm_target){.centre = saved[CENTRE],
                             .scale = saved[SCALE],
                             .lowest = saved[HAS_ENDS] != 0 ? saved[LOWEST] : -INFINITY,
                             .highest = saved[HAS_ENDS] != 0 ? saved[HIGHEST] : INFINITY,
                             .is_probit = saved[IS_PROBIT] != 0};
    MW_TRY(mw_get_labels_part(run, "classes", &target->classes));
    const size_t n_classes = target->classes.count;
    return n_classes == 0 || n_classes == 2 ? MW_OK : mw_fail_damaged_model(run, "classes");
}
