/* Numbers as text, names in any letter case, lists, and suggestions for mistyped names. */
#pragma once

#include "core/run.h"

#include <stdarg.h>

enum { MW_NUMBER_TEXT_SIZE = 32, MW_HINT_SIZE = 320 };

/* Whether all of `text` is a decimal number or an infinity. Needs the C locale, as in a run. */
bool mw_parse_number(const char *text, double *number);

/* A short text that reads back as exactly `number`; returns its length. Needs the C locale. */
size_t mw_format_number(double number, char text[MW_NUMBER_TEXT_SIZE]);

/* printf into the run's scratch. */
mw_status mw_format(mw_run *run, const char **text, const char *format, ...) MW_PRINTF(3);
mw_status mw_format_list(mw_run *run, mw_arena *arena, const char **text, const char *format,
                         va_list arguments) __attribute__((format(printf, 4, 0)));

bool mw_same_ignoring_case(const char *a, const char *b);

/* Whether `text` fits `pattern`, in which * stands for any text, ignoring case. */
bool mw_matches_pattern(const char *pattern, const char *text);

/* Splits at `separator`, unless a backslash precedes it, and trims spaces. Drops empty pieces. */
mw_status mw_split(mw_run *run, const char *text, char separator, mw_labels *pieces);

/* "a", "a and b", or "a, b, c and 7 more", with `most` names at most. */
mw_status mw_list_in_words(mw_run *run, mw_labels names, size_t most, const char **text);

/* Spells labels that are numbers in one way, so that 250.0 matches 250. Those too long for a double
 * keep their spelling, since it alone tells them apart. */
mw_status mw_respell_numbers(mw_run *run, mw_labels labels, mw_labels *respelled);

/* `prefix`1 to `prefix``count`. */
mw_status mw_numbered_labels(mw_run *run, const char *prefix, size_t count, mw_labels *labels);

/* The known name that `typed` most likely meant, or NULL. */
const char *mw_closest_name(const char *typed, mw_labels known);

/* `Did you mean "x"?`, or else `Choose from a, b, c.` Returns `hint`. */
const char *mw_suggest(const char *typed, mw_labels known, char hint[MW_HINT_SIZE]);

/* "s" unless `count` is 1. */
static inline const char *mw_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* A list of labels written in place. */
#define MW_LABELS_OF(...)                                                                          \
    ((mw_labels){MW_COUNT(((const char *const[]){__VA_ARGS__})),                                   \
                 (const char *const[]){__VA_ARGS__}})
