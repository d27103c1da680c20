/* The tensor SOM's inner loops. */
#pragma once

#include "methods/multiway/tsom/cube.h"
#include "numeric/kernel.h"

/* Points are searched this many at a time, at most. */
enum { MW_TSOM_PANEL = 64 };

/* Gives each point the first node with the largest score: the node's offset, plus the product of
 * its vector and the point. With `factors` the points are first multiplied as by
 * mw_tsom_multiply_modes, which may lengthen them only in the last mode. `room` holds MW_TSOM_PANEL
 * points, and with factors twice that of points or vectors, whichever are longer. */
MW_DECLARE_KERNEL(void, mw_tsom_search,
                  (const mw_tsom_cube *data, const mw_float_matrix *factors,
                   mw_float_matrix vectors, const float *offsets, float *room, int32_t *winners));

/* Subtracts from `vector` each of the rows, times its element in `column` of `weights`. */
MW_DECLARE_KERNEL(void, mw_tsom_subtract_rows,
                  (mw_matrix rows, mw_matrix weights, size_t column, double *vector));

/* Sets `sum` to that of the `count` listed rows. */
MW_DECLARE_KERNEL(void, mw_tsom_sum_rows,
                  (mw_float_matrix matrix, const int32_t *rows, size_t count, double *sum));

/* Scales values into single precision. Negligible ones become 0, since their products would be
 * subnormal, which is slow. */
MW_DECLARE_KERNEL(void, mw_tsom_narrow,
                  (const double *values, double scale, size_t count, float *to));

/* Sets each row's offset to minus half the product of that row of `a` and of `b`. */
MW_DECLARE_KERNEL(void, mw_tsom_offsets, (mw_float_matrix a, mw_float_matrix b, float *offsets));

/* For some rows, the logarithm of each probability's ratio to the one in the first row. `spare`
 * holds a row. */
MW_DECLARE_KERNEL(void, mw_tsom_log_ratios,
                  (mw_float_matrix probabilities, size_t begin, size_t end, double *spare,
                   mw_float_matrix logs));
