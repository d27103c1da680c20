/* The scatter lines of a fluorescence landscape, which no trilinear model fits. */
#include "core/result.h"
#include "methods/multiway/components/mask.h"

#include <math.h>

static const double WATER_RAMAN_SHIFT = 3400e-7; /* per nm */
static const double SHORTEST_WAVELENGTH = 150, LONGEST_WAVELENGTH = 3000;

typedef struct axis {
    int mode;
    double *nm, mean;
} axis;

/* Leaves `nm` NULL unless every label is a wavelength. */
static mw_status read_axis(mw_run *run, const mw_tensor *tensor, int mode, axis *found)
{
    const mw_labels labels = tensor->modes[mode].labels;
    *found = (axis){.mode = mode};
    double *nm;
    MW_NEW(run, nm, labels.count);
    for (size_t i = 0; i < labels.count; i++) {
        if (!mw_parse_number(labels.text[i], &nm[i]) || nm[i] < SHORTEST_WAVELENGTH ||
            nm[i] > LONGEST_WAVELENGTH)
            return MW_OK;
        found->mean += nm[i] / (double)labels.count;
    }
    found->nm = nm;
    return MW_OK;
}

/* By their names, or else as the only two modes of wavelengths, emission being the longer. */
static mw_status find_axes(mw_run *run, const mw_tensor *tensor, axis *emission, axis *excitation)
{
    axis axes[MW_MAX_MODES];
    int n_axes = 0;
    *emission = *excitation = (axis){0};
    for (int n = 0; n < tensor->n_modes; n++) {
        MW_TRY(read_axis(run, tensor, n, &axes[n_axes]));
        if (!axes[n_axes].nm)
            continue;
        if (mw_matches_pattern("em*", tensor->modes[n].name))
            *emission = axes[n_axes];
        if (mw_matches_pattern("ex*", tensor->modes[n].name))
            *excitation = axes[n_axes];
        n_axes++;
    }
    if (emission->nm && excitation->nm)
        return MW_OK;
    if (n_axes != 2)
        return mw_fail(run, MW_BAD_USAGE,
                       "--scatter needs two modes whose labels are wavelengths in nm. Give the "
                       "data in long form, with columns named emission and excitation");
    const int longer = axes[1].mean > axes[0].mean;
    *emission = axes[longer];
    *excitation = axes[1 - longer];
    return MW_OK;
}

static bool is_in_band(double nm, double line, double width)
{
    return width > 0 && fabs(nm - line) <= width;
}

mw_status mw_scatter_mask(mw_run *run, const mw_numbers *widths, const mw_tensor *tensor,
                          mw_mask *mask)
{
    if (widths->count > 3)
        return mw_fail(run, MW_BAD_USAGE,
                       "--scatter takes three widths at most: Rayleigh, Raman and second-order "
                       "Rayleigh");
    const double rayleigh = widths->value[0];
    const double raman = widths->count > 1 ? widths->value[1] : rayleigh;
    const double second = widths->count > 2 ? widths->value[2] : rayleigh;
    axis emission, excitation;
    MW_TRY(find_axes(run, tensor, &emission, &excitation));
    MW_TRY(mw_new_mask(run, tensor, 1U << emission.mode | 1U << excitation.mode, mask));
    for (size_t k = 0; k < tensor->extent[excitation.mode]; k++) {
        const double light = excitation.nm[k], shifted = light / (1 - light * WATER_RAMAN_SHIFT);
        for (size_t j = 0; j < tensor->extent[emission.mode]; j++) {
            const double nm = emission.nm[j];
            mask->is_masked[j * mask->stride[emission.mode] + k * mask->stride[excitation.mode]] =
                is_in_band(nm, light, rayleigh) || is_in_band(nm, shifted, raman) ||
                is_in_band(nm, 2 * light, second);
        }
    }
    return mw_add_procedure(run,
                            "Emission (%s) was masked within %g nm of first-order and %g nm of "
                            "second-order Rayleigh scatter, and within %g nm of water's Raman "
                            "scatter at 3400 per cm.",
                            tensor->modes[emission.mode].name, rayleigh, second, raman);
}
