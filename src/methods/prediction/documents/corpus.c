#include "methods/prediction/documents/corpus.h"

#include "core/result.h"

#include <string.h>

enum { MOST_NAMED = 10 };

/* In a table that was read from a folder, the column that says why a page has no text. */
static const mw_column *find_problems(const mw_data *data)
{
    const mw_column *column = mw_table_find_column(&data->table, "unreadable");
    return column && column->codes && !data->table.lines ? column : NULL;
}

static const char *text_at(const mw_column *column, size_t row)
{
    return column->codes[row] == MW_MISSING_CODE ? NULL : column->levels.text[column->codes[row]];
}

/* Names of files and other labels are single words of ASCII. */
static bool is_prose(const char *text)
{
    while (*text && *text != ' ' && (unsigned char)*text < 0x80)
        text++;
    return *text != '\0';
}

/* The column that holds the most prose, unless one is named `text`. */
static mw_status guess_text_column(mw_run *run, const mw_data *data, const mw_column **best)
{
    const char *target = run->common->target;
    double most_bytes = 0;
    MW_TRY(mw_look_up_column(run, data, "text", best));
    if (*best)
        return MW_OK;
    for (size_t j = 0; j < data->table.n_columns; j++) {
        const mw_column *column = &data->table.columns[j];
        if (column->numbers || (target && mw_same_ignoring_case(target, column->name)))
            continue;
        double n_bytes = 0;
        for (size_t level = 0; level < column->levels.count; level++)
            if (is_prose(column->levels.text[level]))
                n_bytes += (double)strlen(column->levels.text[level]);
        if (n_bytes > most_bytes)
            *best = column, most_bytes = n_bytes;
    }
    return *best ? MW_OK
                 : mw_fail(run, MW_BAD_DATA,
                           "%s has no column of text. Name it with --text or, if this table labels "
                           "saved pages, give their folder as the input and the table as --labels",
                           mw_source_name(data));
}

static mw_status name_text_columns(mw_run *run, const mw_data *data, const char *list,
                                   mw_labels *names)
{
    const mw_column *first = NULL;
    mw_column_list columns = {1, &first};
    *names = run->fitted && !list ? mw_result_role(run->fitted, "variables") : (mw_labels){0};
    if (names->count > 0)
        MW_TRY(mw_look_up_column(run, data, names->text[0], &first));
    if (first && !find_problems(data))
        return MW_OK;
    MW_TRY(list ? mw_find_columns(run, data, "text", list, &columns)
                : guess_text_column(run, data, &first));
    return mw_name_columns(run, columns, names);
}

/* Several columns, such as a title and a body, are paragraphs of one text. */
static mw_status join_texts(mw_run *run, const mw_frame *frame, const char **texts)
{
    for (size_t j = 0; j < frame->n_variables; j++) {
        const mw_column *column = &frame->variables[j];
        if (column->numbers)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the column \"%.100s\" holds no text. Name the texts with --text",
                           mw_source_name(frame->data), column->name);
        for (size_t i = 0; i < frame->n_rows; i++) {
            const char *text = text_at(column, i);
            if (!text || text[strspn(text, " \t\r\n")] == '\0')
                continue;
            if (texts[i])
                MW_TRY(mw_format(run, &text, "%s\n\n%s", texts[i], text));
            texts[i] = text;
        }
    }
    return MW_OK;
}

static mw_status list_skipped(mw_run *run, const mw_corpus *corpus)
{
    const mw_frame *frame = &corpus->frame;
    const mw_column *problems = find_problems(frame->data);
    const char **names, **reasons, *list;
    size_t count = 0;
    MW_NEW(run, names, frame->n_rows);
    MW_NEW(run, reasons, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++) {
        if (corpus->texts.text[i])
            continue;
        names[count] = frame->labels.text[i];
        reasons[count++] = problems && text_at(problems, i) ? text_at(problems, i) : "has no text";
    }
    if (count == 0)
        return MW_OK;
    if (count == frame->n_rows)
        return mw_fail(run, MW_BAD_DATA, "%s: no document can be used. The first, \"%.200s\", %s",
                       mw_source_name(frame->data), names[0], reasons[0]);
    MW_TRY(mw_begin_labelled_table(run, "skipped", (mw_labels){count, names}));
    MW_TRY(mw_add_text_column(run, "reason", NULL, (mw_labels){count, reasons}));
    MW_TRY(mw_add_count(run, "skipped", count));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, MOST_NAMED, &list));
    return mw_warn(run, "Skipped %zu document%s, for the reasons in skipped.csv: %s. \"%s\" %s.",
                   count, mw_plural(count), list, names[0], reasons[0]);
}

static mw_status check_labels(mw_run *run, const mw_data *data, const mw_documents_options *options)
{
    const mw_column *problems = find_problems(data);
    if (options->labels && !problems)
        return mw_fail(run, MW_BAD_USAGE,
                       "--labels goes with a folder of pages. In a table, put the labels in a "
                       "column beside the texts");
    if (!run->fitted && problems == &data->table.columns[data->table.n_columns - 1])
        return mw_fail(run, MW_BAD_USAGE,
                       "the pages in %s have no labels. Give --labels a table with a column of "
                       "file names and one of classes, or save it there as labels.csv",
                       mw_source_name(data));
    return MW_OK;
}

mw_status mw_read_corpus(mw_run *run, const mw_data *data, const mw_documents_options *options,
                         mw_corpus *corpus)
{
    mw_labels names;
    const char **texts;
    MW_TRY(mw_as_table(run, data, &data));
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(check_labels(run, data, options));
    MW_TRY(
        name_text_columns(run, data, options->text ? options->text : run->common->columns, &names));
    const mw_frame_rules rules = {
        .text_variables = true, .keeps_missing = true, .expected = &names};
    MW_TRY(mw_read_frame(run, data, &rules, &corpus->frame));
    MW_NEW(run, texts, corpus->frame.n_rows);
    MW_TRY(join_texts(run, &corpus->frame, texts));
    corpus->texts = (mw_labels){corpus->frame.n_rows, texts};
    return list_skipped(run, corpus);
}
