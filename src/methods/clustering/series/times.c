#include "methods/clustering/series/times.h"

#include "core/dates.h"
#include "core/text.h"
#include "numeric/order.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";

typedef enum time_kind { NO_TIME, NUMBER, DATE, PART_OF_YEAR, CLOCK } time_kind;

typedef struct reading {
    time_kind kind;
    double time;
    size_t stem;
    const char *suffix;
    bool has_hyphen;
} reading;

size_t mw_stem_length(const char *label)
{
    const size_t length = strcspn(label, DIGITS);
    return length - (length > 0 && label[length - 1] == '-');
}

/* Also with the separators that R and other programs put in a column's name. */
static bool read_date(const char *text, double *days)
{
    char year[5], month[3], day[3], date[11];
    int end = 0;
    if (mw_parse_date(text, days))
        return true;
    if (sscanf(text, "%4[0-9]%*1[._/]%2[0-9]%*1[._/]%2[0-9]%n", year, month, day, &end) < 3 ||
        text[end])
        return false;
    snprintf(date, sizeof date, "%s-%s-%s", year, month, day);
    return mw_parse_date(date, days);
}

/* What follows the whole number `head`: a month, a quarter or minutes. */
static time_kind read_second_number(double head, const char *rest, double *time)
{
    const size_t n_marks = strspn(rest, "-_/: QqMm"), n_digits = strspn(rest + n_marks, DIGITS);
    if (n_marks == 0 || n_marks > 2 || n_digits == 0 || rest[n_marks + n_digits])
        return NO_TIME;
    const double part = strtod(rest + n_marks, NULL);
    const double n_parts = strpbrk(rest, "Qq") ? 4 : 12;
    *time = *rest == ':' ? head + part / 60 : head + (part - 1) / n_parts;
    if (*rest == ':')
        return CLOCK;
    return head >= 1000 && part >= 1 && part <= n_parts ? PART_OF_YEAR : NO_TIME;
}

/* Such as Feb 2021 or February-2021. */
static bool read_named_month(const char *label, double *time)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    const size_t n_letters = strcspn(label, " .-_/0123456789");
    const char *year = label + n_letters + strspn(label + n_letters, " .-_/");
    if (n_letters < 3 || strspn(year, DIGITS) != 4 || year[4])
        return false;
    for (size_t month = 0; month < MW_COUNT(months); month++)
        if (strncasecmp(label, months[month], n_letters) == 0) {
            *time = strtod(year, NULL) + (double)month / 12;
            return true;
        }
    return false;
}

static reading read_label(const char *label)
{
    reading read = {.kind = NUMBER, .suffix = ""};
    if (mw_parse_number(label, &read.time))
        return isfinite(read.time) ? read : (reading){.suffix = ""};
    if (read_named_month(label, &read.time))
        return (reading){PART_OF_YEAR, read.time, .suffix = ""};
    const char *digits = label + strcspn(label, DIGITS);
    char *end;
    read.stem = mw_stem_length(label);
    read.has_hyphen = label[read.stem] == '-';
    if (read_date(digits, &read.time)) {
        read.kind = DATE;
        return read;
    }
    read.time = strtod(digits, &end);
    if (!*digits || !isfinite(read.time))
        read.kind = NO_TIME;
    else if (strpbrk(end, DIGITS))
        read.kind = read_second_number(read.time, end, &read.time);
    else
        read.suffix = end;
    return read;
}

/* A hyphen is a minus only if some labels lack it: t-1, t0, t1, but week-1, week-2. */
static const char *read_labels(mw_labels labels, double *times, bool *are_dates)
{
    const reading first = read_label(labels.text[0]);
    size_t n_hyphens = 0;
    for (size_t i = 0; i < labels.count; i++) {
        const reading read = read_label(labels.text[i]);
        if (read.kind == NO_TIME || read.kind != first.kind || read.stem != first.stem ||
            strncasecmp(labels.text[i], labels.text[0], first.stem) != 0 ||
            strcasecmp(read.suffix, first.suffix) != 0)
            return labels.text[i];
        times[i] = read.has_hyphen ? -read.time : read.time;
        n_hyphens += read.has_hyphen;
    }
    for (size_t i = 0; n_hyphens == labels.count && i < labels.count; i++)
        times[i] = -times[i];
    *are_dates = first.kind == DATE;
    return NULL;
}

int32_t mw_find_time(const mw_time_axis *axis, double time)
{
    const double *found = bsearch(&time, axis->times, axis->count, sizeof time, mw_compare_doubles);
    return found ? (int32_t)(found - axis->times) : MW_MISSING_CODE;
}

mw_status mw_read_times(mw_run *run, mw_labels labels, mw_time_axis *axis, int32_t **position,
                        const char **unread)
{
    double *times, *sorted;
    bool are_dates = false;
    MW_NEW_UNSET(run, times, labels.count);
    MW_NEW_UNSET(run, sorted, labels.count);
    MW_NEW_UNSET(run, *position, labels.count);
    *unread = read_labels(labels, times, &are_dates);
    for (size_t i = 0; *unread && i < labels.count; i++)
        times[i] = (double)i + 1;
    memcpy(sorted, times, labels.count * sizeof *times);
    qsort(sorted, labels.count, sizeof *sorted, mw_compare_doubles);
    *axis = (mw_time_axis){.name = "time", .times = sorted};
    for (size_t i = 0; i < labels.count; i++)
        if (i == 0 || sorted[i] != sorted[axis->count - 1])
            sorted[axis->count++] = sorted[i];
    if (are_dates)
        MW_NEW(run, axis->dates, axis->count);
    for (size_t i = 0; i < labels.count; i++) {
        (*position)[i] = mw_find_time(axis, times[i]);
        if (are_dates)
            axis->dates[(*position)[i]] = labels.text[i] + strcspn(labels.text[i], DIGITS);
    }
    return MW_OK;
}
