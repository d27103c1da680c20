#include "front/arguments.h"

#include "core/options.h"
#include "core/text.h"

#include <glib.h>
#include <string.h>

typedef struct parser {
    const syntax *expected;
    mw_labels words;
    size_t next;
    const mw_option **seen;
    size_t n_seen;
    arguments *parsed;
} parser;

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

bool asks_for_help(mw_labels words)
{
    for (size_t i = 0; i < words.count && strcmp(words.text[i], "--") != 0; i++)
        if (strcmp(words.text[i], "--help") == 0 || strcmp(words.text[i], "-h") == 0)
            return true;
    return false;
}

static const mw_option *find_row(const option_group *groups, const char *name,
                                 const option_group **owner)
{
    for (*owner = groups; (*owner)->rows; ++*owner) {
        const mw_option *row = mw_option_find((*owner)->rows, name);
        if (row)
            return row;
    }
    return NULL;
}

const char *first_operand(mw_labels words, const option_group *known)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.text[i];
        if (!is_option(word))
            return word;
        const option_group *owner;
        const mw_option *row = find_row(known, word + strspn(word, "-"), &owner);
        i += strcmp(word, "--") != 0 && !strchr(word, '=') && !(row && row->kind == MW_OPTION_FLAG);
    }
    return NULL;
}

static mw_status fail_on_unknown(mw_run *run, const syntax *expected, const char *word,
                                 const char *name)
{
    const char *command = expected->command;
    if (word[1] == '-' && mw_find_common_option(name))
        return mw_fail(run, MW_BAD_USAGE,
                       "%s does not take --%s. `manyway %s --help` lists what it does take",
                       command, name, command);
    const char **names = NULL;
    size_t count = 0;
    for (const option_group *group = expected->groups; group->rows; group++) {
        MW_RESIZE(run, names, count + MW_MAX_OPTIONS);
        for (const mw_option *row = group->rows; row->name; row++)
            names[count++] = row->name;
    }
    const char *closest = mw_closest_name(name, (mw_labels){count, names});
    const int length = (int)MW_MIN(strcspn(word, "="), 200);
    if (closest)
        return mw_fail(run, MW_BAD_USAGE, "%s has no option %.*s. Did you mean --%s?", command,
                       length, word, closest);
    return mw_fail(run, MW_BAD_USAGE,
                   "%s has no option %.*s. `manyway %s --help` lists its options", command, length,
                   word, command);
}

static mw_status note_first_use(mw_run *run, parser *state, const mw_option *row)
{
    for (size_t i = 0; i < state->n_seen; i++)
        if (state->seen[i] == row)
            return mw_fail(run, MW_BAD_USAGE,
                           "--%s is given twice. Give it once; a list takes commas", row->name);
    state->seen[state->n_seen++] = row;
    return MW_OK;
}

static mw_status take_value(mw_run *run, parser *state, const mw_option *row, const char **value)
{
    if (row->kind == MW_OPTION_FLAG) {
        *value = "true";
        return MW_OK;
    }
    if (state->next == state->words.count || strncmp(state->words.text[state->next], "--", 2) == 0)
        return mw_fail(run, MW_BAD_USAGE, "--%s needs a value: %s", row->name, row->help);
    *value = state->words.text[state->next++];
    return MW_OK;
}

static mw_status parse_option(mw_run *run, parser *state, const char *word)
{
    const char *name = word + strspn(word, "-"), *value = strchr(word, '=');
    if (value)
        MW_TRY(mw_format(run, &name, "%.*s", (int)(value++ - name), name));
    const option_group *group;
    const mw_option *row = find_row(state->expected->groups, name, &group);
    if (!row || strspn(word, "-") != 2)
        return fail_on_unknown(run, state->expected, word, name);
    MW_TRY(note_first_use(run, state, row));
    if (!value)
        MW_TRY(take_value(run, state, row, &value));
    if (row->kind != MW_OPTION_DATA)
        return mw_option_parse(row, value, group->values, run->error);
    state->parsed->data[state->parsed->n_data++] = (data_argument){row, group->values, value};
    return MW_OK;
}

static mw_status add_operand(mw_run *run, parser *state, const char *word)
{
    for (size_t i = 0; i < MOST_OPERANDS && state->expected->operands[i]; i++)
        if (!state->parsed->operands[i]) {
            state->parsed->operands[i] = word;
            return MW_OK;
        }
    return mw_fail(
        run, MW_BAD_USAGE,
        "%s does not expect \"%.200s\". Put quotes around a name with spaces, and commas "
        "between the items of a list",
        state->expected->command, word);
}

static mw_status require_operands(mw_run *run, const syntax *expected, const arguments *parsed)
{
    for (size_t i = 0; i < MOST_OPERANDS && expected->operands[i]; i++)
        if (!parsed->operands[i])
            return mw_fail(run, MW_BAD_USAGE, "%s needs its %s. `manyway %s --help` has an example",
                           expected->command, expected->operands[i], expected->command);
    return MW_OK;
}

mw_status parse_arguments(mw_run *run, const syntax *expected, mw_labels words, arguments *parsed)
{
    *parsed = (arguments){0};
    parser state = {expected, words, .parsed = parsed};
    MW_NEW(run, state.seen, words.count);
    for (const option_group *group = expected->groups; group->rows; group++)
        mw_options_reset(group->rows, group->values);
    for (bool options_are_over = false; state.next < words.count;) {
        const char *word = words.text[state.next++];
        if (options_are_over || !is_option(word))
            MW_TRY(add_operand(run, &state, word));
        else if (strcmp(word, "--") == 0)
            options_are_over = true;
        else
            MW_TRY(parse_option(run, &state, word));
    }
    return expected->operands_are_optional ? MW_OK : require_operands(run, expected, parsed);
}

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        if (!g_ascii_isalnum(*c) && !strchr("-_./:,=+@%", *c))
            return true;
    return *word == '\0';
}

char *quote_command(const char *command, mw_labels words)
{
    GString *line = g_string_new("manyway ");
    g_string_append(line, command);
    for (size_t i = 0; i < words.count; i++) {
        g_autofree char *word = g_utf8_make_valid(words.text[i], -1);
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(line, " %s", needs_quotes(word) ? quoted : word);
    }
    return g_string_free(line, false);
}
