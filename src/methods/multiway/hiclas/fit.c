#include "methods/multiway/hiclas/fit.h"

#include "core/result.h"
#include "methods/multiway/hiclas/constraints.h"
#include "methods/multiway/hiclas/output.h"
#include "methods/multiway/hiclas/search.h"
#include "methods/multiway/hiclas/selection.h"
#include "methods/multiway/hiclas/specs.h"
#include "methods/multiway/hiclas/support.h"

static mw_status check_options(mw_run *run, const mw_hiclas_options *options, hc_family family)
{
    const char *clash = NULL;
    if (options->threshold.given && !hc_is_binary(family))
        clash = "--threshold makes the data binary. Leave it out, or choose a binary --model";
    if (options->core_values.given && hc_is_binary(family))
        clash = "--core-values needs --model rating or --model real";
    if (options->bayes && (!hc_is_binary(family) || options->combine == MW_HICLAS_SUM))
        clash = "--bayes needs a binary model with the Max operator. Use --bootstrap";
    if (options->bayes && options->common.bootstrap > 0)
        clash = "--bayes and --bootstrap give the same tables of support. Run one at a time";
    return clash ? mw_fail(run, MW_BAD_USAGE, "%s", clash) : MW_OK;
}

/* Makes `s` ready to fit a shape. The unfoldings are kept if they serve. */
static mw_status pose_problem(mw_run *run, const hc_shape *shape, hc_solution *s)
{
    hc_problem *problem = &s->problem;
    const hc_spec old = problem->shape.spec;
    const bool has_data = problem->shape.n_modes > 0 && old.unreduced == shape->spec.unreduced &&
                          old.conjunctive == shape->spec.conjunctive;
    problem->shape = *shape;
    if (!has_data) {
        MW_TRY(mw_hc_load_data(run, NULL, problem));
        for (int n = 0; n < shape->n_modes; n++)
            MW_TRY(mw_hc_describe_mode(run, &s->input->tensor, shape->data_modes[n], &s->modes[n]));
    }
    return mw_hc_read_constraints(run, &s->input->tensor, s->modes, problem);
}

static mw_status run_trials(mw_run *run, hc_specs specs, hc_solution *s, hc_trial *trials)
{
    const hc_cells *cells = s->problem.cells;
    const mw_maybe_integer starts = run->common->starts;
    const hc_search search = {&s->problem, starts.given ? (size_t)starts.value : 0, NULL};
    for (size_t i = 0; i < specs.count; i++)
        MW_TRY(
            mw_hc_make_shape(run, &specs.spec[i], cells->n_modes, cells->extent, &trials[i].shape));
    for (size_t i = 0; i < specs.count; i++) {
        MW_TRY(pose_problem(run, &trials[i].shape, s));
        MW_TRY(mw_hc_search(run, &search, &trials[i].best));
        if (hc_trial_loss(&trials[i]) >= mw_hc_penalty(&s->problem))
            return mw_fail(run, MW_BAD_USAGE,
                           "no model was found that meets all the constraints. Check that "
                           "--constrain, --core-values and the fixed values agree, or relax one");
    }
    return MW_OK;
}

static mw_status describe_procedure(mw_run *run, const hc_solution *s, const hc_trial *trial)
{
    static const char *const algorithms[] = {
        "alternating updates, simulated annealing and the reseeding of bundles",
        "alternating updates", "simulated annealing and alternating updates"};
    const hc_problem *problem = &s->problem;
    const mw_hiclas_options *options = problem->options;
    const bool only_descended = trial->best.n_done == 1 && options->algorithm == MW_HICLAS_COMBINED;
    if (options->threshold.given)
        MW_TRY(
            mw_add_procedure(run, "Values of %g or more counted as 1.", options->threshold.value));
    MW_TRY(mw_add_procedure(run, "The %s over the %zu observed cells was minimised by %s%s.",
                            problem->data[0].bits ? "number of wrong cells"
                            : problem->l1         ? "sum of absolute errors"
                                                  : "sum of squared errors",
                            problem->cells->n_observed,
                            algorithms[only_descended ? MW_HICLAS_ALTERNATING : options->algorithm],
                            problem->sum ? "" : "; the bundles were then closed"));
    if (options->constrain)
        MW_TRY(mw_add_procedure(run, "The constraints were %s.", options->constrain));
    return MW_OK;
}

static mw_status record_defaults(mw_run *run, const hc_problem *problem)
{
    if (!problem->options->model)
        MW_TRY(mw_record_option(run, (mw_value){"model", MW_VALUE_TEXT,
                                                .text = mw_hc_model_name(&problem->shape.spec)}));
    return mw_record_option(run,
                            (mw_value){"loss", MW_VALUE_TEXT, .text = problem->l1 ? "l1" : "l2"});
}

mw_status mw_hc_fit(mw_run *run, const mw_data *data, const void *given)
{
    const mw_hiclas_options *options = given;
    hc_input input;
    hc_specs specs;
    hc_cells cells;
    MW_TRY(mw_hc_read_input(run, data, &input));
    MW_TRY(mw_hc_list_specs(run, options, &input.tensor, &specs));
    const hc_coding coding = {specs.spec[0].family, options->combine == MW_HICLAS_SUM,
                              options->threshold};
    MW_TRY(check_options(run, options, coding.family));
    MW_TRY(mw_hc_encode(run, &input, coding, &cells));

    const bool l1 = options->loss ? options->loss == MW_HICLAS_L1 : coding.family != HC_REAL;
    hc_solution s = {&input, .problem = {options, &cells, .sum = coding.sum, .l1 = l1}};
    hc_trial *trials;
    size_t chosen = 0;
    MW_NEW(run, trials, specs.count);
    MW_TRY(run_trials(run, specs, &s, trials));
    if (specs.count > 1) {
        MW_TRY(mw_hc_select(run, &s.problem, trials, specs.count, &chosen));
        MW_TRY(pose_problem(run, &trials[chosen].shape, &s));
    }
    const hc_trial *trial = &trials[chosen];
    MW_TRY(mw_hc_settle(run, trial->best.model, &s));
    MW_TRY(mw_hc_write_fit(run, &s));
    MW_TRY(record_defaults(run, &s.problem));
    MW_TRY(describe_procedure(run, &s, trial));
    if (options->common.bootstrap > 0)
        MW_TRY(mw_hc_bootstrap(run, &s));
    if (options->bayes)
        MW_TRY(mw_hc_sample_posterior(run, &s));
    MW_TRY(mw_hc_write_result(run, &s, specs.count > 1));
    return mw_report_starts(run, &trial->best, 0.0);
}
