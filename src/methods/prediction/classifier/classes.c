#include "methods/prediction/classifier/classes.h"

#include "core/dictionary.h"
#include "core/keys.h"
#include "core/matching.h"
#include "core/result.h"

/* More labels than MOST_CLASSES are no classes, nor are more than FEW_CLASSES that hardly repeat.
 */
enum { MOST_CLASSES = 1000, FEW_CLASSES = 20 };

/* A numeric class is a value, however it was spelled. */
static mw_status read_levels(mw_run *run, const mw_data *data, const mw_column *column,
                             mw_factor *factor)
{
    mw_column plain = *column;
    if (plain.numbers) {
        MW_TRY(mw_column_as_numbers(run, data, column, &plain));
        plain.codes = NULL;
    }
    return mw_column_as_factor(run, data, &plain, factor);
}

static bool means_missing(const char *label)
{
    double number;
    return mw_read_cell(label, &number) == MW_CELL_MISSING;
}

/* Keeps the commonest spelling of each class, unless that leaves fewer than two: then the spellings
 * are the classes, as with the genotypes AA, Aa and aa. */
static mw_status merge_spellings(mw_run *run, const mw_factor *factor, size_t n_rows,
                                 mw_labels *labels)
{
    mw_labels respelled;
    size_t *uses, *most_uses, count = 0, n_filled = 0;
    const char **keys, **kept, **filled;
    MW_TRY(mw_respell_numbers(run, factor->levels, &respelled));
    MW_NEW(run, uses, respelled.count);
    MW_NEW(run, most_uses, respelled.count);
    MW_NEW(run, keys, respelled.count);
    MW_NEW(run, kept, respelled.count);
    MW_NEW(run, filled, respelled.count);
    for (size_t i = 0; i < n_rows; i++)
        if (factor->codes[i] != MW_MISSING_CODE)
            uses[factor->codes[i]]++;
    for (size_t level = 0; level < respelled.count; level++) {
        if (means_missing(respelled.text[level]))
            continue;
        filled[n_filled++] = factor->levels.text[level];
        const int32_t twin = mw_find_in_any_case((mw_labels){count, keys}, respelled.text[level]);
        const size_t k = twin == MW_MISSING_CODE ? count++ : (size_t)twin;
        keys[k] = respelled.text[level];
        if (uses[level] > most_uses[k]) {
            most_uses[k] = uses[level];
            kept[k] = factor->levels.text[level];
        }
    }
    *labels = count < 2 && n_filled > 2 ? (mw_labels){n_filled, filled} : (mw_labels){count, kept};
    return MW_OK;
}

mw_status mw_list_classes(mw_run *run, const mw_data *data, const mw_column *column,
                          mw_labels *labels)
{
    mw_factor factor;
    MW_TRY(read_levels(run, data, column, &factor));
    mw_labels found = factor.levels;
    if (found.count <= MOST_CLASSES)
        MW_TRY(merge_spellings(run, &factor, data->table.n_rows, &found));
    mw_release(run, factor.codes);
    return mw_sorted_labels(run, found, labels);
}

mw_status mw_match_by_value(mw_run *run, mw_labels levels, mw_labels known, int32_t **positions)
{
    MW_TRY(mw_match_labels(run, levels, known, positions));
    const size_t mark = mw_mark(run);
    int32_t *by_value;
    MW_TRY(mw_respell_numbers(run, levels, &levels));
    MW_TRY(mw_respell_numbers(run, known, &known));
    MW_TRY(mw_match_labels(run, levels, known, &by_value));
    for (size_t i = 0; i < levels.count; i++)
        if ((*positions)[i] == MW_MISSING_CODE)
            (*positions)[i] = by_value[i];
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status match_in_any_case(mw_run *run, mw_labels levels, mw_labels known,
                                   int32_t **positions)
{
    MW_TRY(mw_match_by_value(run, levels, known, positions));
    for (size_t level = 0; level < levels.count; level++)
        if ((*positions)[level] == MW_MISSING_CODE)
            (*positions)[level] = mw_find_in_any_case(known, levels.text[level]);
    return MW_OK;
}

mw_status mw_count_classes(mw_run *run, mw_labels labels, const int32_t *of_row, size_t n_rows,
                           mw_classes *classes)
{
    int32_t *known;
    size_t *sizes, n_known = 0;
    MW_NEW_UNSET(run, known, n_rows);
    MW_NEW(run, sizes, labels.count);
    for (size_t i = 0; i < n_rows; i++)
        if (of_row[i] != MW_MISSING_CODE) {
            sizes[of_row[i]]++;
            known[n_known++] = (int32_t)i;
        }
    *classes = (mw_classes){labels, n_rows, of_row, sizes, n_known, known};
    return MW_OK;
}

mw_status mw_match_classes(mw_run *run, const mw_data *data, const mw_column *column,
                           mw_labels labels, mw_classes *classes)
{
    const size_t n_rows = data->table.n_rows;
    mw_factor factor;
    int32_t *of_level, *of_row;
    MW_TRY(read_levels(run, data, column, &factor));
    MW_TRY(match_in_any_case(run, factor.levels, labels, &of_level));
    MW_NEW_UNSET(run, of_row, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        of_row[i] =
            factor.codes[i] == MW_MISSING_CODE ? MW_MISSING_CODE : of_level[factor.codes[i]];
    mw_release(run, factor.codes);
    return mw_count_classes(run, labels, of_row, n_rows, classes);
}

mw_status mw_find_class(mw_run *run, const char *option, const char *name, mw_labels labels,
                        int32_t *class)
{
    char hint[MW_HINT_SIZE];
    int32_t *position;
    MW_TRY(match_in_any_case(run, (mw_labels){1, &name}, labels, &position));
    *class = *position;
    if (*class == MW_MISSING_CODE)
        return mw_fail(run, MW_BAD_USAGE, "--%s: the target has no class \"%.100s\". %s", option,
                       name, mw_suggest(name, labels, hint));
    return MW_OK;
}

static mw_status check_number_of_classes(mw_run *run, const mw_data *data, const mw_column *column,
                                         mw_labels labels, bool two_only)
{
    const char *source = mw_source_name(data), *list;
    if (labels.count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" is empty. Fill it in, or choose another --target",
                       source, column->name);
    MW_TRY(mw_list_in_words(run, labels, 5, &list));
    if (labels.count == 1)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" has only one class (%.100s), so there is nothing "
                       "to tell apart. Give rows of another class, or choose another --target",
                       source, column->name, list);
    if (labels.count > MOST_CLASSES ||
        (labels.count > FEW_CLASSES && 2 * labels.count > data->table.n_rows))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" has %zu values in %zu rows (%.400s), which is "
                       "too many for classes. Group them, or choose another --target",
                       source, column->name, labels.count, data->table.n_rows, list);
    if (two_only && labels.count > 2)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" has %zu classes (%.400s), and this method tells "
                       "only two apart. Merge them, or pick two with --where",
                       source, column->name, labels.count, list);
    return MW_OK;
}

/* Puts the classes that `--option` names after the others, in the order given. */
static mw_status put_last(mw_run *run, const char *option, mw_labels named, mw_labels *labels)
{
    int32_t *positions;
    bool *is_named;
    const char **ordered;
    MW_NEW(run, positions, named.count);
    MW_NEW(run, is_named, labels->count);
    MW_NEW(run, ordered, labels->count);
    for (size_t i = 0; i < named.count; i++) {
        MW_TRY(mw_find_class(run, option, named.text[i], *labels, &positions[i]));
        if (is_named[positions[i]])
            return mw_fail(run, MW_BAD_USAGE, "--%s names \"%.100s\" twice. Name it once", option,
                           named.text[i]);
        is_named[positions[i]] = true;
    }
    size_t count = 0;
    for (size_t k = 0; k < labels->count; k++)
        if (!is_named[k])
            ordered[count++] = labels->text[k];
    for (size_t i = 0; i < named.count; i++)
        ordered[count++] = labels->text[positions[i]];
    labels->text = ordered;
    return MW_OK;
}

static mw_status order_classes(mw_run *run, mw_class_rules rules, mw_labels *labels)
{
    if (rules.positive)
        return put_last(run, "positive", (mw_labels){1, &rules.positive}, labels);
    if (!rules.order)
        return MW_OK;
    mw_labels named;
    MW_TRY(mw_split(run, rules.order, ',', &named));
    MW_TRY(put_last(run, "order", named, labels));
    if (named.count < labels->count)
        return mw_fail(run, MW_BAD_USAGE,
                       "--order leaves out the class \"%.100s\". List them all, lowest first",
                       labels->text[0]);
    return MW_OK;
}

mw_status mw_read_classes(mw_run *run, const mw_data *data, const mw_column *column,
                          mw_class_rules rules, mw_classes *classes)
{
    if (!column)
        return mw_fail(run, MW_BAD_USAGE, "name the column of classes with --target");
    mw_labels labels;
    MW_TRY(mw_list_classes(run, data, column, &labels));
    MW_TRY(check_number_of_classes(run, data, column, labels, rules.two_only));
    MW_TRY(order_classes(run, rules, &labels));
    MW_TRY(mw_match_classes(run, data, column, labels, classes));
    for (size_t k = 0; k < labels.count; k++)
        if (classes->sizes[k] < rules.fewest_cases)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the class \"%.100s\" of \"%.100s\" has only %zu case%s, and each "
                           "needs %zu. Merge it with another, or leave it out with --where",
                           mw_source_name(data), labels.text[k], column->name, classes->sizes[k],
                           mw_plural(classes->sizes[k]), rules.fewest_cases);
    if (classes->n_known < classes->n_rows && !rules.expects_unknown)
        MW_TRY(mw_warn(run, "The target is empty in %zu of the rows, which the fit leaves out.",
                       classes->n_rows - classes->n_known));
    return mw_add_labels_part(run, "classes", labels);
}

mw_status mw_load_classes(mw_run *run, mw_labels *labels)
{
    MW_TRY(mw_get_labels_part(run, "classes", labels));
    return labels->count >= 2 ? MW_OK : mw_fail_damaged_model(run, "classes");
}
