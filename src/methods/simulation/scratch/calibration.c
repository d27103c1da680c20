/* The calibration as a whole, and its second step: scale terms in the process parameters. */
#include "methods/simulation/scratch/calibration.h"

#include "core/result.h"
#include "numeric/regression.h"

enum { N_REWEIGHTINGS = 25, MOST_TERMS = 1 + MW_N_PROCESS_PARAMETERS };

/* Forces differ by some 30% between grains, which so many bring down to 3%. */
enum { FEWEST_SIMULATIONS = 90 };

static mw_varied_parameters find_varied(const mw_scratch_design *measured)
{
    mw_varied_parameters varied = {0};
    for (size_t setting = 0; setting < MW_N_PROCESS_PARAMETERS; setting++) {
        mw_varied_parameter range = {setting, INFINITY, -INFINITY};
        for (size_t i = 0; i < measured->count; i++) {
            range.low = fmin(range.low, mw_get_setting(&measured->runs[i].settings, setting));
            range.high = fmax(range.high, mw_get_setting(&measured->runs[i].settings, setting));
        }
        if (range.low < range.high)
            varied.item[varied.count++] = range;
    }
    return varied;
}

static mw_status check_range(mw_run *run, const char *option, const mw_numbers *range)
{
    if (range->count == 2 && range->value[0] <= range->value[1])
        return MW_OK;
    return mw_fail(run, MW_BAD_USAGE, "--%s needs two numbers, the smaller first", option);
}

static mw_status check_measurements(mw_run *run, const mw_scratch_design *measured, size_t n_varied)
{
    if (measured->count < n_varied + 3)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu run%s with both forces, too few to estimate and test the scale "
                       "terms. Measure %zu at least",
                       mw_source_name(measured->table), measured->count, mw_plural(measured->count),
                       n_varied + 3);
    for (int f = 0; f < MW_N_FORCES; f++) {
        double mean = 0;
        for (size_t i = 0; i < measured->count; i++)
            mean += measured->runs[i].measured[f] / (double)measured->count;
        if (!(mean > 1e-50 && mean < 1e50))
            return mw_fail(run, MW_BAD_DATA,
                           "%s: %s has a mean of %g, which the model cannot give. Give the forces "
                           "as positive numbers, such as newtons",
                           mw_source_name(measured->table), MW_FORCE_NAMES[f], mean);
    }
    MW_TRY(check_range(run, "break-out-range", &measured->runs->settings.break_out_range));
    return check_range(run, "wear-rate-range", &measured->runs->settings.wear_rate_range);
}

static void list_terms(const mw_varied_parameters *varied, bool is_power,
                       const mw_scratch_options *settings, double terms[MOST_TERMS])
{
    terms[0] = 1;
    for (size_t k = 0; k < varied->count; k++) {
        const double value = mw_get_setting(settings, varied->item[k].setting);
        terms[1 + k] = is_power ? log(value) : value;
    }
}

static double scale_at(const mw_varied_parameters *varied, const mw_scale_term *scale,
                       const mw_scratch_options *settings)
{
    double terms[MOST_TERMS];
    list_terms(varied, scale->is_power, settings, terms);
    const double sum = mw_dot(terms, scale->coefficients, 1 + varied->count);
    return scale->is_power ? exp(sum) : sum;
}

/* One force of the measured runs, beside its simulated value. */
typedef struct ratios {
    const mw_scratch_design *design;
    const mw_varied_parameters *varied;
    int force;
    double *simulated;
} ratios;

/* The ratios are weighted by the simulated force, so that the scaled forces keep the measured sum
 * however noisy the simulation is. A power takes several such steps, each a linearisation. */
static mw_status regress_ratios(mw_run *run, const ratios *data, mw_scale_term *scale)
{
    const size_t n_terms = 1 + data->varied->count, mark = mw_mark(run);
    mw_matrix variables;
    MW_TRY(mw_scratch_matrix(run, n_terms + 1, data->design->count, &variables));
    for (size_t i = 0; i < data->design->count; i++) {
        const mw_scratch_run *one = &data->design->runs[i];
        const double now = scale_at(data->varied, scale, &one->settings);
        const double root = sqrt(data->simulated[i] * (scale->is_power ? now : 1));
        double terms[MOST_TERMS];
        list_terms(data->varied, scale->is_power, &one->settings, terms);
        for (size_t j = 0; j < n_terms; j++)
            mw_row(variables, j)[i] = root * terms[j];
        const double residual = one->measured[data->force] - now * data->simulated[i];
        /* Far below its target, a power would overshoot. */
        const double step = scale->is_power ? fmin(residual, 2 * root * root) : residual;
        mw_row(variables, n_terms)[i] = root > 0 ? step / root : 0;
    }
    mw_regression change;
    MW_TRY(mw_regress(run, variables, &change));
    mw_add_multiple(1, change.coefficients, scale->coefficients, n_terms);
    mw_rewind(run, mark);
    return MW_OK;
}

/* Infinite if a run's scale is not positive. */
static double squared_deviations(const ratios *data, const mw_scale_term *scale)
{
    double sum = 0;
    for (size_t i = 0; i < data->design->count; i++) {
        const mw_scratch_run *one = &data->design->runs[i];
        const double factor = scale_at(data->varied, scale, &one->settings);
        const double deviation = one->measured[data->force] - factor * data->simulated[i];
        sum += factor > 0 ? deviation * deviation : INFINITY;
    }
    return sum;
}

static mw_status fit_scale_term(mw_run *run, const ratios *data, mw_scale_term *scale)
{
    const mw_scratch_scale_form form = data->design->runs->settings.scale_terms;
    mw_scale_term linear = {false}, power = {true};
    MW_TRY(regress_ratios(run, data, &linear));
    for (int step = 0; step < N_REWEIGHTINGS; step++)
        MW_TRY(regress_ratios(run, data, &power));
    const bool takes_power = form == MW_SCRATCH_BEST_SCALE ? squared_deviations(data, &power) <
                                                                 squared_deviations(data, &linear)
                                                           : form == MW_SCRATCH_POWER_SCALE;
    *scale = takes_power ? power : linear;
    return MW_OK;
}

static mw_status fit_scales(mw_run *run, const mw_scratch_experiment *simulated,
                            mw_calibration *calibration)
{
    const mw_scratch_design *measured = simulated->design;
    mw_force_products sums = {0};
    for (const mw_simulated_run *done = simulated->runs; done < simulated->runs + simulated->count;
         done++)
        mw_add_force_products(done->outcome.force, done->of->measured, &sums);
    if (!(sums.cross > 0))
        return mw_fail(run, MW_BAD_DATA,
                       "the simulated grain meets no stone where forces were measured. Lower "
                       "--wear-rate-range, or raise --break-out-range");
    const double gain = sums.cross / sums.simulated;
    calibration->impact_time /= gain;
    for (int f = 0; f < MW_N_FORCES; f++) {
        ratios data = {measured, &calibration->varied, f};
        MW_NEW(run, data.simulated, measured->count);
        for (size_t i = 0; i < simulated->count; i++)
            data.simulated[i / simulated->n_replicates] +=
                gain * simulated->runs[i].outcome.force[f] / (double)simulated->n_replicates;
        MW_TRY(fit_scale_term(run, &data, &calibration->scale[f]));
    }
    return MW_OK;
}

static mw_status report_calibration(mw_run *run, const mw_calibration *calibration)
{
    const mw_scale_term *scale = calibration->scale;
    const int32_t forms[] = {scale[MW_NORMAL].is_power, scale[MW_RADIAL].is_power};
    MW_TRY(mw_begin_labelled_table(run, "scale-terms", (mw_labels){MW_N_FORCES, MW_FORCE_NAMES}));
    MW_TRY(mw_add_text_column(run, "form", forms, MW_LABELS_OF("linear", "power")));
    for (size_t j = 0; j <= calibration->varied.count; j++) {
        const char *name =
            j ? mw_scratch_option_rows[calibration->varied.item[j - 1].setting].name : "intercept";
        MW_TRY(mw_add_column(run, name, &scale->coefficients[j], sizeof *scale / sizeof(double)));
    }
    MW_TRY(mw_add_number(run, "break_out", calibration->break_out));
    MW_TRY(mw_add_number(run, "wear_rate", calibration->wear_rate));
    MW_TRY(mw_add_number(run, "impact_time", calibration->impact_time));
    MW_TRY(
        mw_add_finding(run,
                       "The measured forces were matched best with a break-out constant of %.3g, "
                       "a wear rate of %.3g µm a strike and an impact time of %.3g. Forces say "
                       "little about the first two, so check the wear against your own.",
                       calibration->break_out, calibration->wear_rate, calibration->impact_time));
    return mw_add_procedure(run,
                            "The ratios of measured to simulated forces were then regressed on the "
                            "process parameters, and the fitted ratios scaled all further runs.");
}

static mw_status set_parameters(mw_run *run, const mw_calibration *calibration,
                                mw_scratch_design *design)
{
    for (mw_scratch_run *one = design->runs; one < design->runs + design->count; one++) {
        one->settings.break_out = calibration->break_out;
        one->settings.wear_rate = calibration->wear_rate;
        one->settings.impact_time = calibration->impact_time;
        for (int f = 0; f < MW_N_FORCES; f++) {
            one->scale[f] = scale_at(&calibration->varied, &calibration->scale[f], &one->settings);
            if (!(one->scale[f] > 0))
                return mw_fail(
                    run, MW_BAD_DATA,
                    "the scale term of %s is not positive at the settings of run %.100s. "
                    "Use --scale-terms power",
                    MW_FORCE_NAMES[f], one->label);
        }
    }
    return MW_OK;
}

mw_status mw_calibrate_scratch(mw_run *run, mw_scratch_design *measured,
                               mw_calibration *calibration)
{
    *calibration = (mw_calibration){find_varied(measured), .impact_time = 1,
                                    .scale = {{false, {1}}, {false, {1}}}};
    MW_TRY(check_measurements(run, measured, calibration->varied.count));
    MW_TRY(mw_fit_model_parameters(run, measured, calibration));
    MW_TRY(set_parameters(run, calibration, measured));
    mw_scratch_experiment simulated;
    MW_TRY(mw_simulate_design(run, "scales", measured,
                              mw_count_replicates(measured, FEWEST_SIMULATIONS), &simulated));
    MW_TRY(fit_scales(run, &simulated, calibration));
    return report_calibration(run, calibration);
}

mw_status mw_apply_calibration(mw_run *run, const mw_calibration *calibration,
                               mw_scratch_design *design)
{
    size_t n_outside = 0;
    for (size_t i = 0; i < design->count; i++) {
        bool is_outside = false;
        for (size_t k = 0; k < calibration->varied.count; k++) {
            const mw_varied_parameter *range = &calibration->varied.item[k];
            const double value = mw_get_setting(&design->runs[i].settings, range->setting);
            is_outside |= value < range->low || value > range->high;
        }
        n_outside += is_outside;
    }
    if (n_outside > 0)
        MW_TRY(mw_warn(run,
                       "The scale terms are extrapolated in %zu run%s outside the measured ranges.",
                       n_outside, mw_plural(n_outside)));
    return set_parameters(run, calibration, design);
}
