/* An option is declared once, as a row that points at a field of a typed struct. Parsing, range
 * checks, help, summaries and the packages' signatures all come from that row. */
#pragma once

#include "manyway/data.h"
#include "manyway/host.h"

enum { MW_MAX_OPTIONS = 64, MW_MAX_NUMBERS = 32 };

typedef struct mw_maybe_integer {
    bool given;
    int value;
} mw_maybe_integer;

typedef struct mw_maybe_number {
    bool given;
    double value;
} mw_maybe_number;

typedef struct mw_range {
    int from, to; /* inclusive */
} mw_range;

/* "3", "1:6", "3,2,2" or "1:3,1:3,2". */
typedef struct mw_sizes {
    int count;
    mw_range range[MW_MAX_MODES];
} mw_sizes;

/* "20x20". */
typedef struct mw_grid {
    int width, height;
} mw_grid;

/* "0.1,0.5,2". */
typedef struct mw_numbers {
    int count;
    double value[MW_MAX_NUMBERS];
} mw_numbers;

/* Each kind belongs to one type of field: see MW_FIELD. */
typedef enum mw_option_kind {
    MW_OPTION_FLAG,
    MW_OPTION_INTEGER,
    MW_OPTION_LONG,
    MW_OPTION_NUMBER,
    MW_OPTION_MAYBE_INTEGER,
    MW_OPTION_MAYBE_NUMBER,
    MW_OPTION_CHOICE,
    MW_OPTION_TEXT,
    MW_OPTION_SIZES,
    MW_OPTION_GRID,
    MW_OPTION_NUMBERS,
    MW_OPTION_DATA, /* a further, named input: the command reads it from a file */
} mw_option_kind;

typedef enum mw_option_columns {
    MW_NAMES_NO_COLUMNS,
    MW_NAMES_VALUE_COLUMNS,
    MW_NAMES_LABEL_COLUMNS, /* whose cells a reader keeps as they were typed */
} mw_option_columns;

/* Lists of rows end with a row that has no name. */
typedef struct mw_option {
    const char *name; /* as on the command line, without the dashes */
    const char *help;
    const char *placeholder; /* for the value in help; a default follows from the kind */
    mw_option_kind kind;
    size_t offset;
    const char
        *fallback; /* the default, as a user would type it; without one the field is zeroed */
    /* Bounds on every number in the value; none if both are 0. */
    double min, max;
    bool above_min; /* `min` itself is excluded */
    bool required;
    /* In the order of the field's enum, ending with NULL. An empty first choice means "not given".
     */
    const char *const *choices;
    mw_option_columns columns;
} mw_option;

/* Fills in a row's `offset` and `kind`. An enum without negative values is a choice. */
#define MW_FIELD(type, field)                                                                      \
    .offset = offsetof(type, field),                                                               \
    .kind = _Generic(((type *)0)->field, bool: MW_OPTION_FLAG, int: MW_OPTION_INTEGER,             \
        int64_t: MW_OPTION_LONG, double: MW_OPTION_NUMBER,                                         \
        mw_maybe_integer: MW_OPTION_MAYBE_INTEGER, mw_maybe_number: MW_OPTION_MAYBE_NUMBER,        \
        unsigned: MW_OPTION_CHOICE, const char *: MW_OPTION_TEXT, mw_sizes: MW_OPTION_SIZES,       \
        mw_grid: MW_OPTION_GRID, mw_numbers: MW_OPTION_NUMBERS, const mw_data *: MW_OPTION_DATA)

#define MW_CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

typedef enum mw_absent { MW_ABSENT_UNSAID, MW_ABSENT_ZERO, MW_ABSENT_MISSING } mw_absent;

typedef enum mw_proximity { MW_PROXIMITY_UNSAID, MW_SIMILARITY, MW_DISSIMILARITY } mw_proximity;

/* The first member of every method's options. A method's abilities say which of them it takes.
 * Lists of columns are separated by commas (a name's own comma is written "\,"), ignore letter
 * case, and take ranges (q1:q40) and patterns (q7_*). */
typedef struct mw_common_options {
    int64_t seed;
    mw_maybe_integer threads; /* all cores unless given */
    mw_maybe_integer starts;
    mw_maybe_number time_limit; /* seconds */
    int bootstrap, cv;
    const char *id, *columns, *drop, *group, *target, *weights, *where;
    const char *modes, *value, *split_columns;
    mw_absent absent;
    mw_proximity proximity;
    bool keep_totals;
} mw_common_options;

/* Gives each field that `rows` describe its default. */
void mw_options_reset(const mw_option *rows, void *options);

/* The row of that name, or NULL. */
const mw_option *mw_option_find(const mw_option *rows, const char *name);

/* Sets one field from text, which a text field borrows. Flags take "true" or "false". */
mw_status mw_option_parse(const mw_option *row, const char *text, void *options, mw_error *error);

/* Sets a field of kind MW_OPTION_DATA, which borrows the data. */
void mw_option_set_data(const mw_option *row, const mw_data *data, void *options);

/* The value of a data field, and of a text field; NULL for any other. */
const mw_data *mw_option_data(const mw_option *row, const void *options);
const char *mw_option_text(const mw_option *row, const void *options);
