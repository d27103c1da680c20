/* Columns of dates, however spelled, become year-month-day, which sorts in order of time. */
#include "io/read/draft.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DAY_FIRST = 1U << 0, MONTH_FIRST = 1U << 1, EITHER = 3, LONGEST_DATE = 48 };

typedef struct date {
    int year, first, second; /* day and month, in one of the `orders` */
    unsigned orders;
    const char *time; /* what follows, such as " 9:30" */
} date;

typedef struct date_part {
    int value;
    size_t n_digits; /* 0 for a month's name */
} date_part;

static const char *take_part(const char *at, date_part *part)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    *part = (date_part){.n_digits = strspn(at, "0123456789")};
    if (part->n_digits > 0) {
        part->value = (int)strtol(at, NULL, 10);
        return part->n_digits <= 2 || part->n_digits == 4 ? at + part->n_digits : NULL;
    }
    size_t length = 0;
    while (g_ascii_isalpha(at[length]))
        length++;
    for (; length >= 3 && part->value < 12; part->value++)
        if (strncasecmp(at, months[part->value], length) == 0) {
            part->value++;
            return at + length;
        }
    return NULL;
}

static const char *pass_joint(const char *at, const char *japanese)
{
    if (g_str_has_prefix(at, japanese))
        return at + strlen(japanese);
    return at + MW_MIN(strspn(at, "-/., "), 2U);
}

static bool exists(int year, int month, int day)
{
    return year >= 1000 && month >= 1 && month <= 12 &&
           g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year);
}

static date parse_date(const char *text)
{
    static const char *const japanese[] = {"年", "月", "日"};
    date_part part[3];
    const char *at = text;
    if (strlen(text) > LONGEST_DATE)
        return (date){0};
    for (size_t i = 0; i < 3; i++) {
        at = take_part(at, &part[i]);
        if (!at || (i == 1 && part[i].n_digits == 4))
            return (date){0};
        if (i < 2 || g_str_has_prefix(at, japanese[i]))
            at = pass_joint(at, japanese[i]);
    }
    if ((*at && !(strchr(" T", *at) && strchr(at, ':'))) || part[2].n_digits == 0 ||
        (part[0].n_digits == 4) == (part[2].n_digits == 4))
        return (date){0};
    date found = {part[2].value, part[0].value, part[1].value, EITHER, at};
    if (part[0].n_digits == 4)
        found = (date){part[0].value, part[1].value, part[2].value, MONTH_FIRST, at};
    else if (part[0].n_digits == 0)
        found.orders = MONTH_FIRST;
    else if (part[1].n_digits == 0 || text[part[0].n_digits] == '.')
        found.orders = DAY_FIRST;
    found.orders &= (exists(found.year, found.second, found.first) ? DAY_FIRST : 0) |
                    (exists(found.year, found.first, found.second) ? MONTH_FIRST : 0);
    return found;
}

static bool has_open_order(const char *text)
{
    const size_t n_digits = strspn(text, "0123456789");
    return n_digits > 0 && n_digits <= 2 && text[n_digits] != '.' &&
           g_ascii_isdigit(text[n_digits + 1]);
}

/* Hours get two digits, on the 24-hour clock. */
static mw_status spell_date(mw_run *run, const date *found, unsigned order, const char **text)
{
    const bool is_day_first = (found->orders == EITHER ? order : found->orders) == DAY_FIRST;
    char time[LONGEST_DATE + 16] = "";
    if (*found->time) {
        char *rest = NULL;
        long hour = strtol(found->time + 1, &rest, 10) % 100;
        const size_t length = strcspn(rest, " AaPp");
        const char *half = strpbrk(rest, "AaPp");
        if (half)
            hour = hour % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
        snprintf(time, sizeof time, " %02ld%.*s", hour, half ? (int)length : LONGEST_DATE, rest);
    }
    return mw_format(run, text, "%04d-%02d-%02d%s", found->year,
                     is_day_first ? found->second : found->first,
                     is_day_first ? found->first : found->second, time);
}

static mw_status convert(mw_draft_table *table, size_t c, unsigned orders)
{
    mw_run *run = table->reader->run;
    mw_column *column = &table->columns[c];
    int32_t swappable = MW_MISSING_CODE;
    size_t n_dates = 0;
    for (size_t i = 0; i < column->levels.count; i++) {
        const char *text = column->levels.text[i];
        const date found = parse_date(text);
        if (!found.orders && !mw_means_missing(text, strlen(text)))
            return MW_OK;
        n_dates += found.orders != 0;
        if (found.orders && has_open_order(text))
            orders &= found.orders;
        if (found.orders == EITHER && found.first != found.second && swappable == MW_MISSING_CODE)
            swappable = (int32_t)i;
    }
    if (swappable != MW_MISSING_CODE && orders != DAY_FIRST && orders != MONTH_FIRST) {
        mw_set_cell_message(run, table->data, column, mw_first_row_of(column, swappable),
                            "is an ambiguous date: its day and month could be swapped. %s",
                            orders ? "Say which comes first with --dates dmy or --dates mdy"
                                   : "Not all the column's dates fit one order: correct them");
        return mw_keep_doubt(run, column);
    }
    if (n_dates == 0)
        return MW_OK;
    const char **texts;
    MW_NEW(run, texts, column->levels.count);
    for (size_t i = 0; i < column->levels.count; i++) {
        const char *text = column->levels.text[i];
        const date found = parse_date(text);
        if (found.orders && found.time - text == strlen("2024-01-31") && text[4] == '-')
            texts[i] = text;
        else if (found.orders)
            MW_TRY(spell_date(run, &found, orders, &texts[i]));
    }
    MW_TRY(mw_rename_levels(table, c, texts));
    mw_release(run, texts);
    return MW_OK;
}

mw_status mw_convert_dates(mw_draft_table *table)
{
    const char *given = table->reader->file->dates;
    const unsigned orders = !given                                ? EITHER
                            : mw_same_ignoring_case(given, "dmy") ? DAY_FIRST
                            : mw_same_ignoring_case(given, "mdy") ? MONTH_FIRST
                                                                  : 0;
    if (!orders)
        return mw_fail(table->reader->run, MW_BAD_USAGE,
                       "--dates \"%s\" is not an order. Give dmy or mdy", given);
    for (size_t c = 0; c < table->data->table.n_columns; c++)
        if (!table->columns[c].numbers)
            MW_TRY(convert(table, c, orders));
    return MW_OK;
}
