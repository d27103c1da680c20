/* Choosing among mixtures of several sizes by BIC (Schwarz 1978) or ICL (Biernacki, Celeux and
 * Govaert 2000). Both are on the scale of -2 log-likelihood: less is better. */
#pragma once

#include "core/result.h"

/* In the order of an option's MW_CHOICES("bic", "icl"). */
typedef enum mw_mixture_criterion { MW_BY_BIC, MW_BY_ICL } mw_mixture_criterion;

typedef struct mw_mixture_size {
    size_t n_classes;
    size_t rank; /* 0 if the model has none */
    size_t n_parameters, n_units;
    double log_likelihood;
    double entropy; /* of the posterior memberships */
} mw_mixture_size;

double mw_mixture_criterion_of(const mw_mixture_size *size, mw_mixture_criterion criterion);

/* The first of the best. */
size_t mw_choose_mixture(const mw_mixture_size *sizes, size_t count,
                         mw_mixture_criterion criterion);

/* `sizes` run from the smallest to the largest. Adds the chosen one's statistics: k, rank,
 * log_likelihood, parameters, bic and icl. If there are several sizes, also the table `selection`,
 * its view, a finding and a sentence of procedure. */
mw_status mw_report_mixture_choice(mw_run *run, const mw_mixture_size *sizes, size_t count,
                                   mw_mixture_criterion criterion);
