/* `manyway inspect`: shows how a file was understood. */
#include "commands.h"
#include "core/text.h"
#include "front/arguments.h"
#include "help.h"
#include "inspection.h"
#include "terminal.h"

#include <glib.h>
#include <string.h>

enum {
    NAME_WIDTH = 20,
    TYPE_WIDTH = 6,
    ROLE_WIDTH = 11,
    CELL_WIDTH = 10,
    MOST_COLUMNS_SHOWN = 200
};

typedef struct display_options {
    int rows;
    bool json;
} display_options;

static const mw_option display_rows[] = {
    {"rows", "how many of the first rows to show", MW_FIELD(display_options, rows), .fallback = "4",
     .max = 1e9},
    {"json", "print JSON, with every column", MW_FIELD(display_options, json)},
    {0},
};

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Pads the text, or cuts it short, to `width` places on a terminal. */
static void print_field(const char *text, int width)
{
    g_autoptr(GString) shown = g_string_new("");
    int used = 0;
    for (; *text && used < width; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        const bool is_cut = used + 2 > width - g_unichar_iswide(c) && *g_utf8_next_char(text);
        const gunichar safe = is_cut ? 0x2026 : g_unichar_iscntrl(c) ? '?' : c;
        g_string_append_unichar(shown, safe);
        used += g_unichar_iszerowidth(safe) ? 0 : 1 + g_unichar_iswide(safe);
        if (is_cut)
            break;
    }
    print_safely(stdout, shown->str);
    printf("%*s", MW_MAX(width - used, 0) + 1, "");
}

static void print_column(const json_t *column)
{
    const json_t *labels = json_object_get(column, "first_as_labels");
    const json_t *cells = labels ? labels : json_object_get(column, "first");
    print_field(*text_of(column, "name") ? text_of(column, "name") : "(unnamed)", NAME_WIDTH);
    print_field(text_of(column, "type"), TYPE_WIDTH);
    print_field(text_of(column, "role"), ROLE_WIDTH);
    printf("%7lld  ", json_integer_value(json_object_get(column, "missing")));
    for (size_t row = 0; row < json_array_size(cells); row++) {
        const json_t *cell = json_array_get(cells, row);
        char number[MW_NUMBER_TEXT_SIZE] = "-";
        if (json_is_real(cell))
            mw_format_number(json_real_value(cell), number);
        if (strlen(number) > CELL_WIDTH)
            snprintf(number, sizeof number, "%.4g", json_real_value(cell));
        print_field(json_is_string(cell) ? json_string_value(cell) : number, CELL_WIDTH);
    }
    putchar('\n');
}

static void print_columns(const json_t *found)
{
    const json_t *columns = json_object_get(found, "columns");
    const size_t count = json_array_size(columns);
    if (count == 0)
        return;
    printf("  %-13s %lld rows, %zu columns\n\n", "size",
           json_integer_value(json_object_get(found, "rows")), count);
    printf("%-*s %-*s %-*s missing  first rows\n", NAME_WIDTH, "column", TYPE_WIDTH, "type",
           ROLE_WIDTH, "role");
    for (size_t c = 0; c < MW_MIN(count, (size_t)MOST_COLUMNS_SHOWN); c++)
        print_column(json_array_get(columns, c));
    if (count > MOST_COLUMNS_SHOWN)
        printf("and %zu more, which --json lists\n", count - MOST_COLUMNS_SHOWN);
}

static void print_list(const json_t *found, const char *key, const char *prefix)
{
    const json_t *list = json_object_get(found, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        print_wrapped(stdout, printf("%s%s", i ? "" : "\n", prefix) - (i == 0),
                      json_string_value(json_array_get(list, i)));
}

static void print_inspection(const char *path, json_t *found)
{
    const char *name = NULL;
    json_t *note = NULL;
    print_safely(stdout, path);
    putchar('\n');
    json_object_foreach(json_object_get(found, "file"), name, note)
        print_wrapped(stdout, printf("  %-13s ", name), json_string_value(note));
    print_columns(found);
    print_list(found, "readings", "Can be read as ");
    print_list(found, "warnings", "Warning: ");
    print_list(found, "problems", "Can stop a run: ");
}

mw_status inspect_command(mw_run *run, mw_labels words)
{
    mw_common_options roles;
    mw_read_options file;
    display_options display;
    mw_option role_rows[MW_MAX_OPTIONS];
    mw_action_options(&inspection_action, role_rows);
    mw_action_defaults(&inspection_action, &roles);
    const option_group groups[] = {{"Reading the file", mw_read_option_rows(), &file},
                                   {"Roles of columns", role_rows, &roles},
                                   {"Output", display_rows, &display},
                                   {0}};
    if (asks_for_help(words)) {
        puts("usage: manyway inspect FILE [options]\n\n"
             "Shows how a file is understood: its form, and each column's type, role and first "
             "cells.");
        return print_options(run, groups);
    }
    arguments given = {0};
    MW_TRY(parse_arguments(run, &(syntax){"inspect", {"FILE"}, groups}, words, &given));
    mw_data *data = NULL;
    const mw_read_request request = {
        .file = &file, .action = &inspection_action, .options = &roles};
    const double started = mw_now();
    MW_TRY(mw_read(given.operands[0], &request, &data, run->error));
    const double seconds = mw_now() - started;
    json_auto_t *found = NULL;
    const mw_status status = inspect_data(run, data, &roles, (size_t)display.rows, &found);
    mw_data_free(data);
    MW_TRY(status);
    json_object_set_new(found, "seconds", json_real(seconds));
    if (!display.json)
        print_inspection(given.operands[0], found);
    else if (json_dumpf(found, stdout, JSON_ENSURE_ASCII) == 0)
        putchar('\n');
    return MW_OK;
}
