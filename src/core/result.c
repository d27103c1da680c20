/* A result's life, and its named values, sentences, roles and views. */
#include "core/draft.h"

#include <math.h>
#include <string.h>

enum { LABELS_WORTH_SHARING = 1000 };

mw_status mw_own_text(mw_run *run, const char **text)
{
    if (!*text)
        return MW_OK;
    const size_t size = strlen(*text) + 1;
    char *copy;
    MW_NEW_IN_RESULT(run, copy, size);
    *text = memcpy(copy, *text, size);
    return MW_OK;
}

static bool are_same_labels(mw_labels a, mw_labels b)
{
    size_t i = 0;
    while (a.count == b.count && i < a.count && strcmp(a.text[i], b.text[i]) == 0)
        i++;
    return a.count == b.count && i == a.count;
}

/* Several tables often list the same rows, whose labels they then share. */
static bool share_row_labels(const mw_result *result, mw_labels *labels)
{
    for (size_t t = 0; t < result->n_tables && labels->count >= LABELS_WORTH_SHARING; t++) {
        const mw_table *table = &result->tables[t].table;
        if (table->n_columns > 0 && are_same_labels(table->columns[0].levels, *labels)) {
            *labels = table->columns[0].levels;
            return true;
        }
    }
    return false;
}

mw_status mw_own_labels(mw_run *run, mw_labels *labels)
{
    if (share_row_labels(&run->draft->result, labels))
        return MW_OK;
    size_t size = 0;
    for (size_t i = 0; i < labels->count; i++)
        size += strlen(labels->text[i]) + 1;
    const char **text;
    char *end;
    MW_NEW_IN_RESULT(run, text, labels->count);
    MW_NEW_IN_RESULT(run, end, size);
    for (size_t i = 0; i < labels->count; i++) {
        text[i] = end;
        end = stpcpy(end, labels->text[i]) + 1;
    }
    labels->text = text;
    return MW_OK;
}

mw_status mw_begin_result(mw_run *run, const mw_result_heading *heading)
{
    mw_arena memory = {0};
    MW_ASSIGN_OR_RETURN(run->draft, mw_allocate(run, &memory, 1, sizeof *run->draft, true));
    *run->draft = (struct mw_draft){.result = {.method = heading->method,
                                               .version = heading->version,
                                               .is_prediction = heading->is_prediction},
                                    .memory = memory,
                                    .outputs = heading->outputs};
    MW_TRY(mw_own_text(run, &run->draft->result.method));
    return mw_own_text(run, &run->draft->result.version);
}

mw_result *mw_finish_result(mw_run *run, double seconds)
{
    mw_result *result = &run->draft->result;
    result->seconds = seconds;
    run->draft = NULL;
    return result;
}

void mw_result_free(mw_result *result)
{
    if (!result)
        return;
    mw_arena memory = ((struct mw_draft *)result)->memory;
    mw_arena_rewind(&memory, 0);
}

const mw_value *mw_value_find(mw_values values, const char *name)
{
    for (size_t i = 0; i < values.count; i++)
        if (strcmp(values.item[i].name, name) == 0)
            return &values.item[i];
    return NULL;
}

double mw_result_statistic(const mw_result *result, const char *name)
{
    const mw_value *value = mw_value_find(result->statistics, name);
    return value && value->kind != MW_VALUE_TEXT && value->kind != MW_VALUE_NONE ? value->number
                                                                                 : NAN;
}

static mw_status set_value(mw_run *run, mw_values *values, mw_value value)
{
    MW_TRY(mw_own_text(run, &value.name));
    MW_TRY(mw_own_text(run, &value.text));
    mw_value *earlier = (mw_value *)mw_value_find(*values, value.name);
    if (earlier)
        *earlier = value;
    else
        MW_APPEND(run, values->item, values->count, value);
    return MW_OK;
}

mw_status mw_add_statistic(mw_run *run, mw_value value)
{
    if (!isfinite(value.number))
        return mw_fail(run, MW_BAD_DATA,
                       "the statistic \"%s\" is not a finite number for these data. Rescale very "
                       "large or very small values",
                       value.name);
    return set_value(run, &run->draft->result.statistics, value);
}

mw_status mw_add_number(mw_run *run, const char *name, double value)
{
    return mw_add_statistic(run, (mw_value){name, MW_VALUE_NUMBER, .number = value});
}

mw_status mw_add_count(mw_run *run, const char *name, size_t value)
{
    return mw_add_statistic(run, (mw_value){name, MW_VALUE_INTEGER, .number = (double)value});
}

mw_status mw_add_flag(mw_run *run, const char *name, bool value)
{
    return mw_add_statistic(run, (mw_value){name, MW_VALUE_FLAG, .number = value});
}

mw_status mw_add_text(mw_run *run, const char *name, const char *value)
{
    return mw_add_statistic(run, (mw_value){name, MW_VALUE_TEXT, .text = value});
}

mw_status mw_record_option(mw_run *run, mw_value value)
{
    return set_value(run, &run->draft->result.options, value);
}

mw_status mw_record_input(mw_run *run, mw_value value)
{
    return set_value(run, &run->draft->result.input, value);
}

static __attribute__((format(printf, 3, 0))) mw_status
add_sentence(mw_run *run, mw_labels *sentences, const char *format, va_list arguments)
{
    const char *sentence;
    MW_TRY(mw_format_list(run, &run->draft->memory, &sentence, format, arguments));
    MW_APPEND(run, sentences->text, sentences->count, sentence);
    return MW_OK;
}

#define DEFINE_SENTENCE_ADDER(function, list)                                                      \
    mw_status function(mw_run *run, const char *format, ...)                                       \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const mw_status status = add_sentence(run, &run->draft->result.list, format, arguments);   \
        va_end(arguments);                                                                         \
        return status;                                                                             \
    }

DEFINE_SENTENCE_ADDER(mw_warn, warnings)
DEFINE_SENTENCE_ADDER(mw_add_finding, findings)
DEFINE_SENTENCE_ADDER(mw_add_procedure, procedure)

mw_labels mw_result_role(const mw_result *result, const char *name)
{
    for (size_t i = 0; i < result->n_roles; i++)
        if (strcmp(result->roles[i].name, name) == 0)
            return result->roles[i].columns;
    return (mw_labels){0};
}

mw_status mw_record_role(mw_run *run, const char *role, mw_labels columns)
{
    if (!run->draft || columns.count == 0)
        return MW_OK;
    mw_result *result = &run->draft->result;
    size_t at = 0;
    while (at < result->n_roles && strcmp(result->roles[at].name, role) != 0)
        at++;
    if (at == result->n_roles) {
        mw_role added = {.name = role};
        MW_TRY(mw_own_text(run, &added.name));
        MW_APPEND(run, result->roles, result->n_roles, added);
    }
    mw_labels *listed = (mw_labels *)&result->roles[at].columns;
    MW_TRY(mw_own_labels(run, &columns));
    for (size_t i = 0; i < columns.count; i++)
        MW_APPEND(run, listed->text, listed->count, columns.text[i]);
    return MW_OK;
}

mw_status mw_add_view(mw_run *run, const mw_view *view)
{
    mw_view copy = *view;
    MW_TRY(mw_own_text(run, &copy.kind));
    MW_TRY(mw_own_text(run, &copy.title));
    MW_TRY(mw_own_text(run, &copy.caption));
    MW_TRY(mw_own_labels(run, &copy.tables));
    MW_TRY(mw_own_labels(run, &copy.parts));
    copy.settings = (mw_values){0};
    for (size_t i = 0; i < view->settings.count; i++) {
        const mw_value *setting = &view->settings.item[i];
        if (setting->text)
            MW_TRY(set_value(run, &copy.settings,
                             (mw_value){setting->name, MW_VALUE_TEXT, .text = setting->text}));
    }
    MW_APPEND(run, run->draft->result.views, run->draft->result.n_views, copy);
    return MW_OK;
}
