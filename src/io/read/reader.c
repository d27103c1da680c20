#include "io/read/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool mw_head_starts_with(const mw_reader *reader, const char *bytes)
{
    return strncmp(reader->head, bytes, strlen(bytes)) == 0;
}

bool mw_has_extension(const mw_reader *reader, const char *extension)
{
    return strcmp(reader->extension, extension) == 0;
}

const char *mw_option_in_force(const mw_reader *reader, const char *name)
{
    mw_option rows[MW_MAX_OPTIONS] = {0};
    if (reader->action)
        mw_action_options(reader->action, rows);
    const mw_option *row = mw_option_find(rows, name);
    const char *own = row ? mw_option_text(row, reader->common) : NULL;
    const mw_value *fitted = reader->fitted ? mw_value_find(reader->fitted->options, name) : NULL;
    return own || !fitted ? own : fitted->text;
}

mw_status mw_reader_warn(mw_reader *reader, const char *format, ...)
{
    char sentence[MW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    MW_RESIZE(reader->run, reader->warnings, reader->n_warnings + 1);
    return mw_format(reader->run, &reader->warnings[reader->n_warnings++], "%s", sentence);
}

void mw_reader_note(mw_reader *reader, const char *name, const char *text)
{
    size_t at = 0;
    while (at < reader->n_notes && strcmp(reader->notes[at].name, name) != 0)
        at++;
    if (at == MW_MAX_NOTES)
        return;
    reader->notes[at] = (mw_value){.name = name, .kind = MW_VALUE_TEXT, .text = text};
    reader->n_notes = MW_MAX(reader->n_notes, at + 1);
}

void mw_set_line_message(mw_reader *reader, size_t line, const char *format, ...)
{
    char cause[MW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0)
        mw_set_message(reader->run, "%s, line %zu: %s", reader->name, line, cause);
    else
        mw_set_message(reader->run, "%s: %s", reader->name, cause);
}
