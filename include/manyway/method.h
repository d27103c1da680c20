/* A method's descriptor, the registry of all of them, and the two calls that run any of them. */
#pragma once

#include "manyway/options.h"
#include "manyway/result.h"
#include "manyway/uses.h"

/* The forms of input that a method takes. */
typedef enum mw_form {
    MW_TAKES_TABLE = 1U << 0,       /* cases by variables: --id, --columns */
    MW_TAKES_ARRAY = 1U << 1,       /* an array, or its long form: --modes, --value, --absent */
    MW_TAKES_PROXIMITIES = 1U << 2, /* --proximity */
    MW_TAKES_SPARSE = 1U << 3,
    MW_TAKES_GRAPH = 1U << 4,
    MW_TAKES_DOCUMENTS = 1U << 5, /* a folder of pages, which is read as a table of texts */
    MW_TAKES_NO_INPUT = 1U << 6,  /* INPUT may be left out: `work` then gets an empty table */
} mw_form;

/* An ability brings its common option. A row of the same name among the method's own options
 * replaces the common one, to give it another default or help, or to require it. */
typedef enum mw_ability {
    MW_HANDLES_MISSING = 1U << 0,
    MW_IS_RANDOM = 1U << 1,             /* --seed */
    MW_HAS_STARTS = 1U << 2,            /* --starts */
    MW_HAS_TIME_LIMIT = 1U << 3,        /* --time-limit */
    MW_HAS_BOOTSTRAP = 1U << 4,         /* --bootstrap */
    MW_HAS_CV = 1U << 5,                /* --cv */
    MW_HAS_GROUP = 1U << 6,             /* --group */
    MW_HAS_TARGET = 1U << 7,            /* --target */
    MW_HAS_FREQUENCY_WEIGHTS = 1U << 8, /* --weights */
    MW_HAS_SAMPLING_WEIGHTS = 1U << 9,  /* --weights */
    MW_READS_COUNTS = 1U << 10,         /* --keep-totals */
} mw_ability;

/* What a method's result can stand in for, such as an estimator of scikit-learn. */
typedef enum mw_purpose {
    MW_DESCRIBES = 0,
    MW_CLUSTERS = 1U << 0, /* fitting writes `clusters`, and predicting `predictions` */
    MW_CLASSIFIES =
        1U << 1,            /* predicting writes `predictions`, with a probability for each class */
    MW_REGRESSES = 1U << 2, /* predicting writes `predictions` */
    MW_SUMS_COMPONENTS =
        1U << 3,              /* `components-N`, with `core` if there is one, rebuild the array */
    MW_TWO_CLASSES = 1U << 4, /* it classifies into two classes, and no more */
} mw_purpose;

/* A table that the method may write. A name ending in "-N" stands for "-1", "-2" and so on. */
typedef struct mw_output {
    const char *name, *help;
} mw_output;

typedef struct mw_run mw_run;

/* One of the two things that a method does: fitting, or predicting from a result. */
typedef struct mw_action {
    mw_status (*work)(mw_run *run, const mw_data *data, const void *options);
    unsigned forms, abilities;
    const mw_option *options; /* its own; may be NULL */
    size_t options_size;      /* of its struct, which starts with mw_common_options */
    const mw_output *outputs; /* ending with one that has no name */
} mw_action;

typedef struct mw_method {
    const char *name;     /* the command's */
    const char *title;    /* as in the literature */
    const char *question; /* what it answers, in one line */
    const char *example;  /* what follows `manyway NAME`, runnable from the source tree's root */
    const char *const *citations; /* ending with NULL */
    unsigned purposes;
    mw_action fit;
    mw_action predict;  /* `work` is NULL if it cannot */
    const mw_use *uses; /* the data that it suits: see MW_USES */
} mw_method;

/* In order of name, ending with NULL. */
const mw_method *const *mw_methods(void);
const mw_method *mw_method_find(const char *name);

/* Lists the action's own options, then the common ones that apply to it. */
void mw_action_options(const mw_action *action, mw_option rows[MW_MAX_OPTIONS]);

/* Fills `options`, of action->options_size bytes, with the defaults. */
void mw_action_defaults(const mw_action *action, void *options);

/* On success the caller owns `*result`. On failure it is NULL, and `error` says why. `options` may
 * be NULL for the defaults. */
mw_status mw_fit(const mw_method *method, const mw_data *data, const void *options,
                 const mw_host *host, mw_result **result, mw_error *error);

/* The method whose `predict` action serves this result. Fails if there is none. */
mw_status mw_find_predictor(const mw_result *fitted, const mw_method **method, mw_error *error);

/* `options` are those of the fitted method's `predict` action; NULL gives the defaults. */
mw_status mw_predict(const mw_result *fitted, const mw_data *data, const void *options,
                     const mw_host *host, mw_result **result, mw_error *error);

/* Declares a method's descriptor and its typed calls: mw_NAME_defaults() and mw_NAME(). */
#define MW_DECLARE_METHOD(name)                                                                    \
    extern const mw_method mw_##name##_method;                                                     \
    mw_##name##_options mw_##name##_defaults(void);                                                \
    mw_status mw_##name(const mw_data *data, const mw_##name##_options *options,                   \
                        const mw_host *host, mw_result **result, mw_error *error)

#define MW_DEFINE_TYPED_CALLS(name)                                                                \
    mw_##name##_options mw_##name##_defaults(void)                                                 \
    {                                                                                              \
        mw_##name##_options options;                                                               \
        mw_action_defaults(&mw_##name##_method.fit, &options);                                     \
        return options;                                                                            \
    }                                                                                              \
    mw_status mw_##name(const mw_data *data, const mw_##name##_options *options,                   \
                        const mw_host *host, mw_result **result, mw_error *error)                  \
    {                                                                                              \
        return mw_fit(&mw_##name##_method, data, options, host, result, error);                    \
    }
