/* The options that mean the same for every method, and which actions take them. */
#include "core/options.h"

#include <math.h>
#include <string.h>

/* An action takes it if it has one of the forms or abilities, or if none is listed. */
typedef struct common_option {
    mw_option row;
    unsigned forms, abilities;
} common_option;

#define FIELD(field) MW_FIELD(mw_common_options, field)
#define LONG_TABLE (MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES)
#define ANY_TABLE (MW_TAKES_TABLE | MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES | MW_TAKES_GRAPH)

static const common_option common_options[] = {
    {{"target", "the column to predict", "COL", FIELD(target), .columns = MW_NAMES_VALUE_COLUMNS},
     .abilities = MW_HAS_TARGET},
    {{"group", "the column that says which group a row belongs to", "COL", FIELD(group),
      .columns = MW_NAMES_LABEL_COLUMNS},
     .abilities = MW_HAS_GROUP},
    {{"id", "the column of row labels; by default the first, if it looks like labels", "COL",
      FIELD(id), .columns = MW_NAMES_LABEL_COLUMNS},
     .forms = MW_TAKES_TABLE | LONG_TABLE},
    {{"columns", "the columns to analyse, such as q1:q40,q7_*; by default all that can be", "COLS",
      FIELD(columns), .columns = MW_NAMES_VALUE_COLUMNS},
     .forms = MW_TAKES_TABLE | LONG_TABLE},
    {{"drop", "columns to leave out", "COLS", FIELD(drop), .columns = MW_NAMES_LABEL_COLUMNS},
     .forms = ANY_TABLE},
    {{"where", "keep only the rows that meet all conditions, such as 'country=DE|AT,age>=18'",
      "CONDITIONS", FIELD(where)},
     .forms = ANY_TABLE},
    {{"weights", "the column of frequencies: how many cases each row stands for", "COL",
      FIELD(weights), .columns = MW_NAMES_VALUE_COLUMNS},
     .abilities = MW_HAS_FREQUENCY_WEIGHTS},
    {{"weights", "the column of sampling weights; only their ratios matter", "COL", FIELD(weights),
      .columns = MW_NAMES_VALUE_COLUMNS},
     .abilities = MW_HAS_SAMPLING_WEIGHTS},
    {{"modes", "long form: the columns that label a cell; by default all but the last", "COLS",
      FIELD(modes), .columns = MW_NAMES_LABEL_COLUMNS},
     .forms = LONG_TABLE},
    {{"value", "long form: the column of values; by default the last", "COL", FIELD(value),
      .columns = MW_NAMES_VALUE_COLUMNS},
     .forms = LONG_TABLE},
    {{"absent", "what a combination that a long file lacks, or a blank in a checklist, stands for",
      FIELD(absent), MW_CHOICES("", "zero", "missing")},
     .forms = LONG_TABLE},
    {{"split-columns",
      "wide form: the modes within column names such as S1_angry, or two header rows", "MODES",
      FIELD(split_columns)},
     .forms = MW_TAKES_ARRAY},
    {{"keep-totals", "keep a row or column that is the total of the others", FIELD(keep_totals)},
     .abilities = MW_READS_COUNTS},
    {{"proximity", "whether large values mean alike or unlike", FIELD(proximity),
      MW_CHOICES("", "similarity", "dissimilarity")},
     .forms = MW_TAKES_PROXIMITIES},
    {{"starts", "how many starts to keep the best of", FIELD(starts), .min = 1, .max = 1e6},
     .abilities = MW_HAS_STARTS},
    {{"bootstrap", "replicates, to show how stable the structure is", FIELD(bootstrap),
      .fallback = "0", .max = 1e7},
     .abilities = MW_HAS_BOOTSTRAP},
    {{"cv", "folds of cross-validation", FIELD(cv), .min = 2, .max = 1e7}, .abilities = MW_HAS_CV},
    {{"time-limit", "stop after this long, and keep the best so far", "SECONDS", FIELD(time_limit),
      .above_min = true, .max = INFINITY},
     .abilities = MW_HAS_TIME_LIMIT},
    {{"seed", "the same seed gives the same result", FIELD(seed), .fallback = "1"},
     .abilities = MW_IS_RANDOM},
    {.row = {"threads", "by default all cores; the result is the same for any number",
             FIELD(threads), .min = 1, .max = 1024}},
};

static bool applies(const common_option *option, const mw_action *action)
{
    return (option->forms & action->forms) || (option->abilities & action->abilities) ||
           (!option->forms && !option->abilities);
}

void mw_action_options(const mw_action *action, mw_option rows[MW_MAX_OPTIONS])
{
    size_t count = 0;
    for (const mw_option *row = action->options; row && row->name; row++)
        rows[count++] = *row;
    for (size_t i = 0; i < MW_COUNT(common_options); i++)
        if (applies(&common_options[i], action) &&
            !mw_option_find(action->options, common_options[i].row.name))
            rows[count++] = common_options[i].row;
    rows[count] = (mw_option){0};
}

void mw_action_defaults(const mw_action *action, void *options)
{
    mw_option rows[MW_MAX_OPTIONS];
    mw_action_options(action, rows);
    memset(options, 0, action->options_size);
    ((mw_common_options *)options)->seed = 1;
    mw_options_reset(rows, options);
}

const mw_option *mw_find_common_option(const char *name)
{
    for (size_t i = 0; i < MW_COUNT(common_options); i++)
        if (strcmp(common_options[i].row.name, name) == 0)
            return &common_options[i].row;
    return NULL;
}

mw_status mw_refuse_other_options(mw_run *run, const char *method, const mw_option *rows)
{
    for (size_t i = 0; i < MW_COUNT(common_options); i++) {
        const mw_option *row = &common_options[i].row;
        if (row->offset != offsetof(mw_common_options, seed) && !mw_option_find(rows, row->name) &&
            mw_option_is_given(row, run->common))
            return mw_fail(run, MW_BAD_USAGE, "%s does not take --%s. Leave it out", method,
                           row->name);
    }
    return MW_OK;
}
