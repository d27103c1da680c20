/* The scalar products B(k) of each source: its squared dissimilarities, centred twice and halved.
 */
#pragma once

#include "methods/scaling/sources/sources.h"

typedef struct mw_scalar_products {
    size_t n_objects, n_sources;
    double *stack; /* [source][object][object]; or NULL, and B(k) = z z' for row k of `scores` */
    mw_matrix scores;
    double total_ss;
} mw_scalar_products;

/* Reuses the stack if `products` has one. `total_ss` gets each source's. */
mw_status mw_form_scalar_products(mw_run *run, const mw_sources *sources,
                                  mw_scalar_products *products, double *total_ss);

/* About the leading eigenvectors of the sum of the B(k), as the columns of `basis`. */
mw_status mw_find_common_basis(mw_run *run, const mw_scalar_products *products, mw_matrix basis);

/* V'B(k)V, with the total of the whole: a configuration A there has the loss of VA here. */
mw_status mw_project_products(mw_run *run, const mw_scalar_products *products, mw_matrix basis,
                              mw_scalar_products *projected);

/* Room for what mw_multiply_products leaves to mw_sum_weighted_products. */
mw_status mw_new_product_images(mw_run *run, const mw_scalar_products *products, size_t n_dims,
                                mw_matrix *images);

/* Sets cross(k, r) = x(r)' B(k) x(r). */
mw_status mw_multiply_products(mw_run *run, const mw_scalar_products *products, mw_matrix x,
                               mw_matrix images, mw_matrix cross);

/* Sets `sum` to that of B(k) X W(k) over the sources. It overwrites `images`. */
void mw_sum_weighted_products(const mw_scalar_products *products, mw_matrix images,
                              mw_matrix weights, mw_matrix sum);
