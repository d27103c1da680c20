/* Cholesky's method on a small matrix in each lane, for *.kernel.c files only. The root of P is the
 * lower triangle L, where LL' = P, with its diagonal inverted. */
#pragma once

#include "numeric/vector_math.h"

/* Replaces P by its root. */
static inline void mw_take_roots(mw_doubles *restrict root, size_t p)
{
    for (size_t b = 0; b < p; b++) {
        const mw_doubles *pivot_row = root + b * p;
        mw_doubles pivot = pivot_row[b];
        for (size_t c = 0; c < b; c++)
            pivot -= pivot_row[c] * pivot_row[c];
        root[b * p + b] = pivot = 1 / mw_sqrt_lanes(pivot);
        for (mw_doubles *row = root + (b + 1) * p; row < root + p * p; row += p) {
            mw_doubles rest = row[b];
            for (size_t c = 0; c < b; c++)
                rest -= row[c] * pivot_row[c];
            row[b] = rest * pivot;
        }
    }
}

/* The product is logged before it could underflow. */
static inline mw_doubles mw_log_det_of_inverse_roots(const mw_doubles *root, size_t p)
{
    mw_doubles sum = {0}, product = mw_spread(1);
    for (size_t a = 0; a < p; a++) {
        product *= root[a * p + a];
        if (a % 16 == 15 || a == p - 1) {
            sum += mw_log_lanes(product);
            product = mw_spread(1);
        }
    }
    return sum;
}

/* x = L^-1 x. Returns x'x. */
static inline mw_doubles mw_solve_forward(const mw_doubles *root, size_t p, mw_doubles *restrict x)
{
    mw_doubles squares = {0};
    for (size_t a = 0; a < p; a++) {
        mw_doubles rest = x[a];
        for (size_t b = 0; b < a; b++)
            rest -= root[a * p + b] * x[b];
        x[a] = rest *= root[a * p + a];
        squares += rest * rest;
    }
    return squares;
}

/* x = L'^-1 x. */
static inline void mw_solve_backward(const mw_doubles *root, size_t p, mw_doubles *restrict x)
{
    for (size_t b = p; b-- > 0;) {
        mw_doubles rest = x[b];
        for (size_t a = p - 1; a > b; a--)
            rest -= root[a * p + b] * x[a];
        x[b] = rest * root[b * p + b];
    }
}

/* Replaces a root by P^-1. */
static inline void mw_invert_from_roots(mw_doubles *restrict m, size_t p)
{
    for (size_t a = 1; a < p; a++)
        for (size_t b = 0; b < a; b++) {
            mw_doubles sum = {0};
            for (size_t c = b; c < a; c++)
                sum -= m[a * p + c] * m[c * p + b];
            m[a * p + b] = sum * m[a * p + a];
        }
    for (size_t a = 0; a < p; a++)
        for (size_t b = 0; b <= a; b++) {
            mw_doubles sum = {0};
            for (size_t c = a; c < p; c++)
                sum += m[c * p + a] * m[c * p + b];
            m[a * p + b] = sum;
        }
}
