#include "io/read/codebook.h"

#include "core/hash.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 6 };

/* The value's label, or NULL. */
static const mw_value_label *find_value_label(const mw_label_set *labels, double value)
{
    size_t low = 0;
    for (size_t high = labels->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (labels->item[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < labels->count && labels->item[low].value == value ? &labels->item[low] : NULL;
}

/* Leaves the column as it is if a value has no label, or two share one. */
static mw_status attach_labels(mw_run *run, const mw_label_set *labels, size_t n_rows,
                               mw_column *column)
{
    const size_t mark = mw_mark(run);
    mw_dictionary levels = {0};
    int32_t *codes;
    MW_NEW_UNSET(run, codes, n_rows);
    for (size_t i = 0; i < labels->count; i++)
        MW_TRY(mw_dictionary_add(run, &levels, labels->item[i].label, strlen(labels->item[i].label),
                                 &(int32_t){0}));
    bool is_complete = levels.count == labels->count, is_used = false;
    for (size_t row = 0; row < n_rows && is_complete; row++) {
        const mw_value_label *found = find_value_label(labels, column->numbers[row]);
        codes[row] = found && *found->label ? (int32_t)(found - labels->item) : MW_MISSING_CODE;
        is_complete = found || isnan(column->numbers[row]);
        is_used |= found != NULL;
    }
    if (!is_complete || !is_used) {
        mw_rewind(run, mark);
        return MW_OK;
    }
    column->codes = codes;
    column->levels = mw_dictionary_labels(&levels);
    return MW_OK;
}

static bool reads_like_scale(mw_labels levels)
{
    static const char *const words[] = {"agree", "never", "often", "always", "very",   "low",
                                        "high",  "poor",  "good",  "little", "much",   "some",
                                        "less",  "more",  "not ",  "satisf", "likely", "mild",
                                        "small", "yes",   "true"};
    size_t n_matches = 0;
    for (size_t i = 0; i < levels.count; i++) {
        bool matches = levels.text[i][0] >= '0' && levels.text[i][0] <= '9';
        for (size_t w = 0; w < MW_COUNT(words); w++)
            for (const char *at = levels.text[i]; at; at = strchr(at + 1, ' '))
                matches |= strncasecmp(at + (*at == ' '), words[w], strlen(words[w])) == 0;
        n_matches += matches;
    }
    return 3 * n_matches >= levels.count;
}

/* As R and pandas order the levels of a factor that has no order of its own. */
static bool is_alphabetical(mw_labels levels)
{
    for (size_t i = 1; i < levels.count; i++)
        if (levels.text[i][0] < 'A' || (strcasecmp(levels.text[i - 1], levels.text[i]) > 0 &&
                                        strcmp(levels.text[i - 1], levels.text[i]) > 0))
            return false;
    return levels.count >= 4 || (levels.count == 3 && !reads_like_scale(levels));
}

/* Codes each column's list of labels, so that the items of one battery get the same code. */
static mw_status count_sharers(const mw_draft_table *table, int32_t *set_of, size_t *n_sharing)
{
    mw_dictionary sets = {0};
    for (size_t c = 0; c < table->data->table.n_columns; c++) {
        const mw_labels levels = table->columns[c].levels;
        uint64_t hash = 0;
        for (size_t i = 0; table->columns[c].numbers && i < levels.count; i++)
            hash += mw_hash(levels.text[i], strlen(levels.text[i]));
        MW_TRY(mw_dictionary_add(table->reader->run, &sets, (const char *)&hash, sizeof hash,
                                 &set_of[c]));
        n_sharing[set_of[c]]++;
    }
    return MW_OK;
}

/* Stata records no measure. There, labels in alphabetical order, and those that no other variable
 * has and that do not read like a scale, are taken to be nominal, unless --columns names the
 * variable. */
static mw_status drop_nominal_numbers(mw_draft_table *table, const mw_codebook_entry *codebook)
{
    mw_run *run = table->reader->run;
    const size_t n_columns = table->data->table.n_columns;
    bool *is_named;
    int32_t *set_of;
    size_t *n_sharing, n_judged = 0;
    const char **judged, *list = NULL;
    mw_column_list named = {0};
    MW_NEW(run, set_of, n_columns);
    MW_NEW(run, n_sharing, n_columns);
    MW_NEW(run, judged, n_columns);
    MW_NEW(run, is_named, n_columns);
    MW_TRY(count_sharers(table, set_of, n_sharing));
    MW_TRY(mw_find_present_columns(table, mw_option_in_force(table->reader, "columns"), &named));
    for (size_t i = 0; i < named.count; i++)
        is_named[named.column[i] - table->columns] = true;
    for (size_t c = 0; c < n_columns; c++) {
        mw_column *column = &table->columns[c];
        if (!column->numbers || !column->codes || codebook[c].labels.count == 0)
            continue;
        const bool seems_nominal =
            codebook[c].measure == MW_MEASURE_UNKNOWN && !is_named[c] &&
            (is_alphabetical(column->levels) ||
             (n_sharing[set_of[c]] == 1 && !reads_like_scale(column->levels)));
        if (seems_nominal)
            judged[n_judged++] = column->name;
        if (seems_nominal || codebook[c].measure == MW_NOMINAL) {
            mw_release(run, column->numbers);
            column->numbers = NULL;
            column->doubt = NULL;
        }
    }
    if (n_judged == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_judged, judged}, MOST_NAMES_LISTED, &list));
    return mw_reader_warn(
        table->reader,
        "%s does not say which labelled variables are ordinal. These were read as "
        "categories: %s. Naming one in --columns keeps its numbers.",
        table->reader->name, list);
}

mw_status mw_apply_value_labels(mw_draft_table *table, const mw_codebook_entry *codebook)
{
    const mw_table *whole = &table->data->table;
    for (size_t c = 0; c < whole->n_columns; c++)
        if (!codebook[c].is_text && table->columns[c].numbers && codebook[c].labels.count > 0)
            MW_TRY(attach_labels(table->reader->run, &codebook[c].labels, whole->n_rows,
                                 &table->columns[c]));
    return drop_nominal_numbers(table, codebook);
}
