/* The linear rule, eq. (2), from the classes' means and pooled sums of squares. */
#pragma once

#include "methods/prediction/lda/sample.h"

typedef struct mw_lda_moments {
    size_t freedom;
    mw_matrix within;     /* variables x variables */
    mw_matrix means;      /* variables x classes */
    const double *former; /* each variable's sum of squares before cases were taken out; or NULL */
} mw_lda_moments;

/* What a variable adds to the earlier ones. */
typedef enum mw_lda_part {
    MW_LDA_ADDS_NOTHING,
    MW_LDA_ADDS_AXIS,
    MW_LDA_SEPARATES, /* it adds nothing within classes, yet differs between them */
} mw_lda_part;

/* A variable's sum of squares within classes, and its class means. */
typedef struct mw_lda_spread {
    double within;
    const double *means;
} mw_lda_spread;

/* Judges what the earlier variables leave of one, and gives the length by which to divide it. A
 * variable that separates is given a trace of variance, and so outweighs all others. */
mw_lda_part mw_lda_judge_axis(size_t n_classes, size_t freedom, mw_lda_spread whole,
                              mw_lda_spread left, double *length);

typedef struct mw_lda_rule {
    mw_lda_part *parts;  /* for each variable */
    mw_matrix transform; /* axes x variables; there are no more axes than degrees of freedom */
    mw_matrix centroids; /* axes x classes */
    mw_matrix weights;   /* classes x variables */
    double *constants;   /* without the priors */
} mw_lda_rule;

/* Does without the variables that `is_missing` marks; it may be NULL. */
mw_status mw_lda_make_rule(mw_run *run, const mw_lda_moments *moments, const bool *is_missing,
                           mw_lda_rule *rule);

/* Each class's log density at x, but for a term that they share, plus its log prior. */
void mw_lda_score(const mw_lda_rule *rule, const double *log_priors, const double *x,
                  double *scores);

/* The rule on a space's axes without some of its cases, given by their columns. */
mw_status mw_lda_refit(mw_run *run, const mw_lda_space *space, mw_lda_list held, mw_lda_rule *rule);

/* A case's or, from the means' column on, a class mean's coordinates on the axes. */
void mw_lda_locate(const mw_lda_space *space, size_t column, double *x);

size_t mw_lda_class_at(const mw_lda_space *space, size_t column);
