/* Section 3: independent normal errors about a class's mean curve. A class's parameters are the
 * mean's, and then the variance: one, its values at both ends of the span, or one for each time. */
#pragma once

#include "methods/clustering/series/model.h"

/* Its statistics are by time, or for the shortcut; it has none if the times are mostly unshared. */
typedef struct mw_curve_regression {
    mw_class_model model;
    size_t n_terms;
    mw_matrix basis; /* at the panel's times; none for a wave or a free mean */
    double most_cycles;
    mw_matrix gram; /* for the shortcut: that of the basis, if no value is missing */
} mw_curve_regression;

/* Where the variance is constant, a series y enters only through B'y, y'y, its length and, if
 * there are gaps, B'B. A round then costs nothing for each time. Sets the model's steps to work
 * so, if that is possible and pays. */
mw_status mw_take_regression_shortcut(mw_run *run, mw_curve_regression *self, bool *is_taken);
