#include "methods/prediction/lda/space.h"

#include <math.h>

static inline mw_doubles *at(const double *values, size_t column)
{
    return (mw_doubles *)(values + column);
}

static inline double sum_lanes(mw_doubles lanes)
{
    double sum = 0;
    for (int lane = 0; lane < MW_DOUBLE_LANES; lane++)
        sum += lanes[lane];
    return sum;
}

static inline mw_doubles where(mw_words flags, mw_doubles values)
{
    return (mw_doubles)(flags & (mw_words)values);
}

static inline void multiply(const mw_lda_space *space, size_t first_axis, const double *earlier,
                            size_t begin, size_t end, mw_matrix products)
{
    const mw_matrix axes = space->rows;
    const size_t means = mw_lda_means_column(space), n_classes = space->n_classes;
    for (size_t c = begin; c < end; c += MW_DOUBLE_LANES)
        for (size_t k = 0; k <= n_classes; k++) {
            mw_doubles sum = earlier ? *at(earlier, k * products.stride + c) : (mw_doubles){0};
            for (size_t a = first_axis; a < axes.n_rows; a++) {
                const mw_doubles values = *at(mw_row(axes, a), c);
                sum += k < n_classes ? values * mw_row(axes, a)[means + k] : values * values;
            }
            *at(mw_row(products, k), c) = sum;
        }
}

void MW_KERNEL(mw_lda_multiply)(const mw_lda_space *space, size_t first_axis, const double *earlier,
                                mw_matrix products)
{
    multiply(space, first_axis, earlier, 0, space->rows.n_columns, products);
}

void MW_KERNEL(mw_lda_multiply_columns)(const mw_lda_space *space, size_t begin, size_t end,
                                        mw_matrix products)
{
    multiply(space, 0, NULL, begin, end, products);
}

/* Deleting a case with residual e takes c e e' from the within-class sums of squares, where
 * c = n_g / (n_g - 1), and leaves the case c e from its class's mean (Sherman and Morrison). */
static double count_class_errors(const mw_lda_space *space, mw_matrix products, size_t g,
                                 double *scores)
{
    const double n = (double)space->sizes[g], c = n / MW_MAX(n - 1, 1);
    const double half_freedom = ((double)mw_lda_freedom(space) - 1) / 2;
    mw_doubles n_errors = {0};
    for (size_t column = space->first[g]; column < space->first[g + 1]; column += MW_DOUBLE_LANES) {
        const mw_doubles square = *at(mw_row(products, space->n_classes), column);
        const mw_doubles left = (double)(n > 1) - c * square, stretch = c / left;
        const mw_doubles own = space->log_priors[g] - half_freedom * c * square * stretch;
        const mw_words is_singular = (mw_words)(left < MW_LDA_SINGULAR);
        mw_words is_wrong = is_singular;
        for (size_t k = 0; k < space->n_classes; k++) {
            mw_doubles score = own;
            if (k != g) {
                const mw_doubles lean =
                    *at(mw_row(products, g), column) - *at(mw_row(products, k), column);
                const mw_doubles distance = square + 2 * lean + mw_lda_gap(space, products, g, k) +
                                            stretch * (square + lean) * (square + lean);
                score = space->log_priors[k] - half_freedom * distance;
                is_wrong |= (mw_words)(k < g ? score >= own : score > own);
            }
            if (scores)
                *at(scores, k * products.stride + column) =
                    (mw_doubles)((mw_words)score | is_singular);
        }
        n_errors += where(is_wrong, *at(space->present, column));
    }
    return sum_lanes(n_errors);
}

void MW_KERNEL(mw_lda_leave_one_out)(const mw_lda_space *space, mw_matrix products,
                                     double *n_errors, double *scores)
{
    for (size_t g = 0; g < space->n_classes; g++)
        n_errors[g] = count_class_errors(space, products, g, scores);
}

static inline double dot(const double *a, const double *b, size_t count)
{
    mw_doubles sum = {0};
    for (size_t c = 0; c < count; c += MW_DOUBLE_LANES)
        sum += *at(a, c) * *at(b, c);
    return sum_lanes(sum);
}

double MW_KERNEL(mw_lda_orthogonalise)(const mw_lda_space *space, double *row)
{
    const mw_matrix axes = space->rows;
    const size_t means = mw_lda_means_column(space);
    for (size_t a = 0; a < axes.n_rows; a++) {
        const double part = dot(row, mw_row(axes, a), means);
        for (size_t c = 0; c < axes.n_columns; c += MW_DOUBLE_LANES)
            *at(row, c) -= part * *at(mw_row(axes, a), c);
    }
    return dot(row, row, means);
}

/* What each column gains, as a multiple of the deleted residual, when its class's mean moves. */
static inline mw_doubles recentring(const mw_lda_space *after, size_t class, size_t column)
{
    const size_t own_mean = mw_lda_means_column(after) + class;
    const double step = 1 / (double)after->sizes[class];
    if (column >= after->first[class] && column < after->first[class + 1])
        return (mw_doubles){0} + step;
    mw_doubles shift = {0};
    for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++)
        shift[lane] = column + lane == own_mean ? -step : 0;
    return shift;
}

/* The sums of squares become I - c e e', which I + alpha e e' turns into I again. */
bool MW_KERNEL(mw_lda_delete_case)(const mw_lda_space *before, size_t class, size_t column,
                                   const mw_lda_space *after)
{
    const mw_matrix from = before->rows, to = after->rows;
    const double c = (double)before->sizes[class] / (double)after->sizes[class];
    double square = 0;
    for (size_t a = 0; a < from.n_rows; a++)
        square += mw_row(from, a)[column] * mw_row(from, a)[column];
    if (1 - c * square < MW_LDA_SINGULAR)
        return false;
    const double root = sqrt(1 - c * square), alpha = c / (root * (1 + root));
    for (size_t j = 0; j < from.n_columns; j += MW_DOUBLE_LANES) {
        mw_doubles kept = (mw_doubles){0} + 1;
        if (j < mw_lda_means_column(after))
            kept = *at(after->present, j);
        mw_doubles along = {0};
        for (size_t a = 0; a < from.n_rows; a++)
            along += mw_row(from, a)[column] * *at(mw_row(from, a), j);
        const mw_doubles gain = recentring(after, class, j) / root + alpha * along;
        for (size_t a = 0; a < from.n_rows; a++)
            *at(mw_row(to, a), j) =
                kept * (*at(mw_row(from, a), j) + gain * mw_row(from, a)[column]);
    }
    return true;
}
