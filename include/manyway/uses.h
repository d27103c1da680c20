/* The data that a method suits, from which `manyway suggest` makes its commands. */
#pragma once

/* Ways to read a file, from the most particular down. Each fills in the {names} beside it, and all
 * fill in {layout}: the options, if any, that say how the file is laid out. */
typedef enum mw_holding {
    MW_HOLDS_TEXTS = 1,      /* {text} {target} */
    MW_HOLDS_TRIADS,         /* three ways over one set of objects */
    MW_HOLDS_STACK,          /* several proximities for each pair of objects */
    MW_HOLDS_REPEATED_PAIRS, /* several dissimilarities, whatever their sources */
    MW_HOLDS_CORRELATIONS,   /* a square matrix of them */
    MW_HOLDS_FLOWS,          /* a square matrix that is not symmetric */
    MW_HOLDS_PROXIMITIES,    /* one for each pair; {layout} may hold --symmetrise */
    MW_HOLDS_NETWORK,        /* a graph, or its edges */
    MW_HOLDS_BASKETS,        /* {id} {item} */
    MW_HOLDS_RATING_COUNTS,  /* {item} {target} {count} */
    MW_HOLDS_PROFILES,       /* {id} rates combinations of {columns} as {target} */
    MW_HOLDS_RATINGS,        /* {id} {item} {target} */
    MW_HOLDS_SPARSE_CASES,   /* each with its response */
    MW_HOLDS_LISTED_COUNTS,  /* a cross-tabulation, with a row for each cell */
    MW_HOLDS_PATHS,          /* the points {columns} of each {id}, whose class is {target} */
    MW_HOLDS_BINARY_ARRAY,   /* of three or more ways */
    MW_HOLDS_ARRAY,          /* of three or more ways, perhaps with a {time} */
    MW_HOLDS_DRILLING,       /* settings of a drill, or its forces over time */
    MW_HOLDS_SERIES,         /* curves or sequences, long or wide, perhaps with a {time} */
    MW_HOLDS_EXPERIMENT,     /* settings {columns}, and responses {target} */
    MW_HOLDS_CHECKLIST,      /* cases by yes or no */
    MW_HOLDS_SURVEY,         /* cases by items on one short scale, perhaps with a {group} */
    MW_HOLDS_COUNTS,         /* a cross-tabulation, as a matrix */
    MW_HOLDS_CATEGORIES,     /* cases by categorical variables */
    MW_HOLDS_WIDE_CLASSES,   /* {target}, and more variables than cases */
    MW_HOLDS_GRADES,         /* {target}, an ordered verdict on a few criteria */
    MW_HOLDS_CLASSES,        /* {target} */
    MW_HOLDS_RESPONSE,       /* {target}, a number */
    MW_HOLDS_MEASUREMENTS,   /* cases by numbers, perhaps with a {group} or a {scaling} flag */
    MW_N_HOLDINGS,
} mw_holding;

/* Where a method stands among those for one holding. */
typedef enum mw_aptness {
    MW_FIRST_CHOICE = -1,
    MW_USUAL_CHOICE,
    MW_SPECIAL_CHOICE, /* for a question that few ask of such data; its refusal is not listed */
} mw_aptness;

/* `arguments` follow `manyway METHOD INPUT`. A use applies if the file has all that they name, and
 * the method then accepts it. */
typedef struct mw_use {
    mw_holding holding;
    const char *arguments;
    mw_aptness aptness;
} mw_use;

/* In a descriptor: MW_USES({MW_HOLDS_SURVEY, "--group {group}"}, {MW_HOLDS_SURVEY, ""}). Of those
 * for one holding, the first that applies is suggested. */
#define MW_USES(...) .uses = ((const mw_use[]){__VA_ARGS__, {0}})
