#include "numeric/least_squares.h"

#include "core/parallel.h"

#include <lapack.h>
#include <math.h>
#include <string.h>

/* A block of cases stays in the cache while it is reduced. */
enum { CASES_PER_BLOCK = 1024, PANEL = 64 };

typedef struct reduction {
    mw_matrix from, to;
    size_t block_size;
} reduction;

static mw_status reduce_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const reduction *task = argument;
    const size_t n_variables = task->from.n_rows, first = begin / task->block_size * n_variables;
    const lapack_int m = (lapack_int)(end - begin), n = (lapack_int)n_variables, n_work = PANEL * n;
    mw_matrix block;
    double *work;
    lapack_int info;
    MW_TRY(mw_scratch_copy(run, mw_columns(task->from, begin, end), &block));
    MW_NEW_UNSET(run, work, (PANEL + 1) * n_variables);
    LAPACK_dgeqrf(&m, &n, block.values, &m, work + n_work, work, &n_work, &info);
    for (size_t j = 0; j < n_variables; j++)
        memcpy(mw_row(task->to, j) + first, mw_row(block, j),
               MW_MIN(j + 1, end - begin) * sizeof(double));
    return MW_OK;
}

mw_status mw_reduce_cases(mw_run *run, mw_matrix variables, mw_matrix *reduced)
{
    const size_t n_variables = variables.n_rows;
    *reduced = variables;
    while (reduced->n_columns > n_variables) {
        reduction task = {.from = *reduced, .block_size = MW_MAX(CASES_PER_BLOCK, 8 * n_variables)};
        const size_t n_blocks = mw_count_blocks(task.from.n_columns, task.block_size);
        MW_TRY(mw_scratch_matrix(run, n_variables, n_blocks * n_variables, &task.to));
        MW_TRY(mw_parallel_for(run, task.from.n_columns, task.block_size, reduce_block, &task));
        *reduced = task.to;
    }
    return MW_OK;
}

mw_status mw_begin_least_squares(mw_run *run, mw_matrix variables, mw_least_squares *fit)
{
    *fit = (mw_least_squares){0};
    MW_NEW_UNSET(run, fit->entered, variables.n_rows);
    return mw_scratch_copy(run, variables, &fit->variables);
}

static size_t count_free_cases(const mw_least_squares *fit)
{
    return fit->variables.n_columns - fit->n_entered;
}

static double *unexplained_part(const mw_least_squares *fit, size_t variable)
{
    return mw_row(fit->variables, variable) + fit->n_entered;
}

double mw_unexplained_ss(const mw_least_squares *fit, size_t variable)
{
    const double *part = unexplained_part(fit, variable);
    return mw_dot(part, part, count_free_cases(fit));
}

/* By a Householder reflection, whose vector takes the term's place for a while. */
void mw_enter_term(mw_least_squares *fit, size_t term)
{
    const size_t n_free = count_free_cases(fit);
    double *reflector = unexplained_part(fit, term);
    const double pivot = -copysign(sqrt(mw_unexplained_ss(fit, term)), reflector[0]);
    reflector[0] -= pivot;
    for (size_t j = 0; j < fit->variables.n_rows; j++) {
        double *part = unexplained_part(fit, j);
        const double overlap = j == term ? 0 : mw_dot(reflector, part, n_free);
        if (overlap != 0)
            mw_add_multiple(overlap / pivot / reflector[0], reflector, part, n_free);
    }
    memset(reflector, 0, n_free * sizeof *reflector);
    reflector[0] = pivot;
    fit->entered[fit->n_entered++] = (int32_t)term;
}

/* Each later term moves up a place, and a Givens rotation restores the triangle. */
void mw_remove_term(mw_least_squares *fit, size_t term)
{
    size_t k = 0;
    while (fit->entered[k] != (int32_t)term)
        k++;
    for (fit->n_entered--; k < fit->n_entered; k++) {
        fit->entered[k] = fit->entered[k + 1];
        double *moved = mw_row(fit->variables, (size_t)fit->entered[k]) + k;
        const double length = hypot(moved[0], moved[1]);
        const double cosine = moved[0] / length, sine = moved[1] / length;
        for (size_t j = 0; j < fit->variables.n_rows; j++) {
            double *pair = mw_row(fit->variables, j) + k;
            const double first = cosine * pair[0] + sine * pair[1];
            pair[1] = cosine * pair[1] - sine * pair[0];
            pair[0] = first;
        }
        moved[1] = 0;
    }
}

double mw_log_gram_determinant(const mw_least_squares *fit)
{
    double sum = 0;
    for (size_t k = 0; k < fit->n_entered; k++)
        sum += 2 * log(fabs(mw_row(fit->variables, (size_t)fit->entered[k])[k]));
    return sum;
}

typedef struct inversion {
    const mw_least_squares *fit;
    double *coefficients;
    mw_matrix root;
} inversion;

static mw_status invert_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const inversion *task = argument;
    const mw_least_squares *fit = task->fit;
    for (size_t i = begin; i < end; i++) {
        double *row = mw_row(task->root, (size_t)fit->entered[i]);
        for (size_t k = i; k < fit->n_entered; k++) {
            const double *term = mw_row(fit->variables, (size_t)fit->entered[k]);
            row[k] = ((k == i) - mw_dot(row + i, term + i, k - i)) / term[k];
        }
        task->coefficients[fit->entered[i]] =
            mw_dot(row, mw_row(fit->variables, task->root.n_rows), fit->n_entered);
    }
    return MW_OK;
}

mw_status mw_solve_least_squares(mw_run *run, const mw_least_squares *fit, double **coefficients,
                                 mw_matrix *root)
{
    const size_t n_terms = fit->variables.n_rows - 1;
    MW_NEW(run, *coefficients, n_terms);
    MW_TRY(mw_scratch_matrix(run, n_terms, fit->n_entered, root));
    return mw_parallel_for(run, fit->n_entered, 4096 / (fit->n_entered + 1) + 1, invert_rows,
                           &(inversion){fit, *coefficients, *root});
}

static double ss_after_entering(const mw_least_squares *fit, size_t term)
{
    const size_t n_free = count_free_cases(fit);
    const double *part = unexplained_part(fit, term);
    const double *residuals = unexplained_part(fit, fit->variables.n_rows - 1);
    const double own_ss = mw_dot(part, part, n_free);
    const double slope = own_ss > 0 ? mw_dot(part, residuals, n_free) / own_ss : 0;
    /* Summed afresh, since a difference of sums cancels when the fit becomes exact. */
    double sum = 0;
    for (size_t i = 0; i < n_free; i++)
        sum += (residuals[i] - slope * part[i]) * (residuals[i] - slope * part[i]);
    return sum;
}

mw_status mw_neighbouring_ss(mw_run *run, const mw_least_squares *fit, double *residual_ss)
{
    const size_t mark = mw_mark(run);
    const double present_ss = mw_residual_ss(fit);
    double *coefficients;
    mw_matrix root;
    MW_TRY(mw_solve_least_squares(run, fit, &coefficients, &root));
    for (size_t term = 0; term < root.n_rows; term++) {
        const double variance = mw_dot(mw_row(root, term), mw_row(root, term), root.n_columns);
        residual_ss[term] = variance > 0
                                ? present_ss + coefficients[term] * coefficients[term] / variance
                                : ss_after_entering(fit, term);
    }
    mw_rewind(run, mark);
    return MW_OK;
}
