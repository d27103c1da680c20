/* Table 3 and Figure 6 of Weihs and others (2014): one regression for measured (I_F = -1) and
 * simulated (I_F = 1) forces, in which I_F interacts with every term. */
#include "core/result.h"
#include "methods/simulation/scratch/calibration.h"
#include "numeric/regression.h"

#include <gsl/gsl_cdf.h>

enum { MOST_TERMS = 10 };

static const double SIGNIFICANCE = 0.05;

/* Its cases are the measured runs and then the simulated ones. */
typedef struct joint_model {
    const mw_scratch_experiment *simulated;
    size_t n_measured, n_terms;
    const char *names[2 * MOST_TERMS];
    mw_matrix variables; /* the terms, their products with I_F, and a force */
    mw_regression fits[MW_N_FORCES];
} joint_model;

static const mw_scratch_run *run_of(const joint_model *model, size_t i)
{
    return i < model->n_measured ? &model->simulated->design->runs[i]
                                 : model->simulated->runs[i - model->n_measured].of;
}

static double indicator(const joint_model *model, size_t i)
{
    return i < model->n_measured ? -1 : 1;
}

static double force_of(const joint_model *model, size_t i, int force)
{
    return i < model->n_measured
               ? run_of(model, i)->measured[force]
               : model->simulated->runs[i - model->n_measured].outcome.force[force];
}

/* Coded from -1 to 1, so that I_F itself is the difference at the centre. */
static void add_parameter(joint_model *model, const mw_varied_parameter *range)
{
    double *term = mw_row(model->variables, model->n_terms);
    for (size_t i = 0; i < model->variables.n_columns; i++)
        term[i] = (2 * mw_get_setting(&run_of(model, i)->settings, range->setting) - range->low -
                   range->high) /
                  (range->high - range->low);
    model->names[model->n_terms++] = mw_scratch_option_rows[range->setting].name;
}

static mw_status add_product(mw_run *run, joint_model *model, size_t a, size_t b)
{
    for (size_t i = 0; i < model->variables.n_columns; i++)
        mw_row(model->variables, model->n_terms)[i] =
            mw_row(model->variables, a)[i] * mw_row(model->variables, b)[i];
    const char **name = &model->names[model->n_terms++];
    return a == b ? mw_format(run, name, "%s^2", model->names[a])
                  : mw_format(run, name, "%s:%s", model->names[a], model->names[b]);
}

/* Quadratic, if there are two measured runs for each term, and otherwise linear. */
static mw_status build_terms(mw_run *run, const mw_varied_parameters *varied, joint_model *model)
{
    const size_t n_cases = model->n_measured + model->simulated->count, k = varied->count;
    MW_TRY(mw_scratch_matrix(run, 2 * MOST_TERMS + 1, n_cases, &model->variables));
    for (size_t i = 0; i < n_cases; i++)
        mw_row(model->variables, 0)[i] = 1;
    model->names[model->n_terms++] = "intercept";
    for (size_t a = 0; a < k; a++)
        add_parameter(model, &varied->item[a]);
    for (size_t a = 1; a <= k && model->n_measured >= (k + 1) * (k + 2); a++)
        for (size_t b = a; b <= k; b++)
            MW_TRY(add_product(run, model, a, b));
    for (size_t j = 0; j < model->n_terms; j++) {
        for (size_t i = 0; i < n_cases; i++)
            mw_row(model->variables, model->n_terms + j)[i] =
                indicator(model, i) * mw_row(model->variables, j)[i];
        MW_TRY(mw_format(run, &model->names[model->n_terms + j], "I_F%s%s", j ? ":" : "",
                         j ? model->names[j] : ""));
    }
    return MW_OK;
}

static mw_status regress_force(mw_run *run, const joint_model *model, size_t n_terms, int force,
                               mw_regression *fit)
{
    mw_matrix variables;
    MW_TRY(mw_scratch_copy(run, mw_rows(model->variables, 0, n_terms + 1), &variables));
    for (size_t i = 0; i < variables.n_columns; i++)
        mw_row(variables, n_terms)[i] = force_of(model, i, force);
    return mw_regress(run, variables, fit);
}

/* The F test of all terms with I_F together. */
static mw_status test_force(mw_run *run, joint_model *model, int force)
{
    mw_regression common, *joint = &model->fits[force];
    MW_TRY(regress_force(run, model, model->n_terms, force, &common));
    MW_TRY(regress_force(run, model, 2 * model->n_terms, force, joint));
    const double n_tested = (double)(joint->rank - common.rank);
    const double n_free = (double)(model->variables.n_columns - joint->rank);
    const double f =
        (common.residual_ss - joint->residual_ss) / n_tested / (joint->residual_ss / n_free);
    const double p = gsl_cdf_fdist_Q(fmax(f, 0), n_tested, n_free);
    const char *name;
    MW_TRY(mw_format(run, &name, "%s_p_value", MW_FORCE_NAMES[force]));
    MW_TRY(mw_add_number(run, name, p));
    return mw_add_finding(run,
                          "Simulated and measured %s forces %s: F(%.0f, %.0f) = %.3g, p = %.2g.",
                          force == MW_NORMAL ? "normal" : "radial",
                          p < SIGNIFICANCE ? "follow different regressions"
                                           : "do not differ significantly in their regressions",
                          n_tested, n_free, f, p);
}

static mw_status add_coefficients(mw_run *run, const joint_model *model)
{
    const char *terms[MW_N_FORCES * 2 * MOST_TERMS];
    int32_t forces[MW_COUNT(terms)];
    double figures[3][MW_COUNT(terms)];
    size_t count = 0;
    for (int f = 0; f < MW_N_FORCES; f++)
        for (size_t j = 0; j < 2 * model->n_terms; j++) {
            terms[count] = model->names[j];
            forces[count] = f;
            figures[0][count] = model->fits[f].coefficients[j];
            figures[1][count] = model->fits[f].standard_errors[j];
            figures[2][count] = model->fits[f].p_values[j];
            count += !isnan(figures[2][count]); /* the design cannot estimate the others */
        }
    MW_TRY(mw_begin_labelled_table(run, "joint-regression", (mw_labels){count, terms}));
    MW_TRY(mw_add_text_column(run, "force", forces, (mw_labels){MW_N_FORCES, MW_FORCE_NAMES}));
    MW_TRY(mw_add_column(run, "coefficient", figures[0], 1));
    MW_TRY(mw_add_column(run, "standard_error", figures[1], 1));
    return mw_add_column(run, "p_value", figures[2], 1);
}

/* By the regression of the other source. */
static double cross_fitted(const joint_model *model, size_t i, int force)
{
    double fitted = 0;
    for (size_t j = 0; j < 2 * model->n_terms; j++)
        fitted += (j < model->n_terms ? 1 : -1) * model->fits[force].coefficients[j] *
                  mw_row(model->variables, j)[i];
    return fitted;
}

static mw_status add_cross_residuals_of(mw_run *run, const joint_model *model, int force)
{
    const size_t n_cases = model->variables.n_columns;
    const char *name = MW_FORCE_NAMES[force], *fitted, *residual, *title;
    double(*figures)[3];
    MW_NEW_UNSET(run, figures, n_cases);
    for (size_t i = 0; i < n_cases; i++) {
        figures[i][0] = force_of(model, i, force);
        figures[i][1] = cross_fitted(model, i, force);
        figures[i][2] = figures[i][0] - figures[i][1];
    }
    MW_TRY(mw_format(run, &fitted, "%s_fitted", name));
    MW_TRY(mw_format(run, &residual, "%s_residual", name));
    MW_TRY(mw_format(run, &title, "Cross residuals of %s", name));
    MW_TRY(mw_add_column(run, name, &figures[0][0], 3));
    MW_TRY(mw_add_column(run, fitted, &figures[0][1], 3));
    MW_TRY(mw_add_column(run, residual, &figures[0][2], 3));
    return mw_add_view(
        run,
        &(mw_view){"scatter", title,
                   "Measured forces less the regression of the simulated ones, and the reverse. "
                   "If the simulation is right, both lie alike around zero.",
                   MW_LABELS_OF("cross-residuals"),
                   .settings =
                       MW_SETTINGS({"x", .text = fitted}, {"y", .text = residual},
                                   {"color", .text = "source"}, {"rule-y", .text = "0"},
                                   {"x-title", .text = "Force by the other source's regression"},
                                   {"y-title", .text = "Cross residual"})});
}

static mw_status add_cross_residuals(mw_run *run, const joint_model *model)
{
    const size_t n_cases = model->variables.n_columns;
    const char **labels;
    int32_t *sources;
    MW_NEW(run, labels, n_cases);
    MW_NEW(run, sources, n_cases);
    for (size_t i = 0; i < n_cases; i++) {
        labels[i] = run_of(model, i)->label;
        sources[i] = i >= model->n_measured;
    }
    MW_TRY(mw_begin_labelled_table(run, "cross-residuals", (mw_labels){n_cases, labels}));
    MW_TRY(mw_add_text_column(run, "source", sources, MW_LABELS_OF("measured", "simulated")));
    for (int f = 0; f < MW_N_FORCES; f++)
        MW_TRY(add_cross_residuals_of(run, model, f));
    return MW_OK;
}

mw_status mw_compare_with_measured(mw_run *run, const mw_varied_parameters *varied,
                                   const mw_scratch_experiment *simulated)
{
    joint_model model = {simulated, simulated->design->count};
    MW_TRY(build_terms(run, varied, &model));
    for (int f = 0; f < MW_N_FORCES; f++)
        MW_TRY(test_force(run, &model, f));
    MW_TRY(add_coefficients(run, &model));
    MW_TRY(add_cross_residuals(run, &model));
    return mw_add_procedure(run,
                            "The measured runs were simulated anew, and both sets of forces were "
                            "regressed jointly on the process parameters, an indicator of the "
                            "source and its interactions.");
}
