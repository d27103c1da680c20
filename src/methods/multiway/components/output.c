/* Components in the result, and back out of a saved model. */
#include "core/result.h"
#include "methods/multiway/components/components.h"

#include <stdio.h>

mw_mode_name mw_name_for_mode(const char *stem, int mode)
{
    mw_mode_name name;
    (void)snprintf(name.text, sizeof name.text, "%s-%d", stem, mode + 1);
    return name;
}

mw_status mw_add_components(mw_run *run, int number, const mw_mode *mode, mw_matrix factor)
{
    const mw_mode_name name = mw_name_for_mode("components", number);
    MW_TRY(mw_begin_mode_table(run, name.text, mode));
    MW_TRY(mw_add_matrix(run, "component", factor.values, factor.n_columns));
    return mw_add_matrix_part(run, name.text, factor.values, factor.n_rows, factor.n_columns);
}

static mw_status draw_mode(mw_run *run, int number, const mw_mode *mode)
{
    const mw_mode_name name = mw_name_for_mode("components", number);
    mw_view view = {
        .kind = "loadings",
        .caption = number == 0 ? "How much of each component every level has. These scores carry "
                                 "the components' sizes."
                               : "The profile of each component over this mode.",
        .tables = MW_LABELS_OF(name.text),
    };
    MW_TRY(
        mw_format(run, &view.title, "%s of %s", number == 0 ? "Scores" : "Loadings", mode->name));
    return mw_add_view(run, &view);
}

mw_status mw_draw_components(mw_run *run, const mw_tensor *tensor, unsigned modes)
{
    for (int k = 1; k <= tensor->n_modes; k++) {
        const int n = k % tensor->n_modes;
        if (mw_has_mode(modes, n))
            MW_TRY(draw_mode(run, n, &tensor->modes[n]));
    }
    return MW_OK;
}

mw_status mw_report_degeneracy(mw_run *run, const mw_components *model)
{
    double lowest;
    mw_matrix congruences;
    MW_TRY(mw_lowest_congruence(run, model, &lowest));
    MW_TRY(mw_congruences(run, model, model, mw_all_modes(model->n_modes), &congruences));
    for (size_t r = 0; r < congruences.n_rows; r++)
        for (size_t s = r + 1; s < congruences.n_rows; s++)
            if (mw_row(congruences, r)[s] < MW_DEGENERATE_CONGRUENCE)
                MW_TRY(mw_warn(run,
                               "The solution is degenerate: components %zu and %zu largely cancel "
                               "each other (triple congruence %.3f), so do not interpret them. Try "
                               "fewer components, a constrained mode, or a Tucker model.",
                               r + 1, s + 1, mw_row(congruences, r)[s]));
    if (congruences.n_rows > 1)
        MW_TRY(mw_add_number(run, "triple_congruence", lowest));
    return mw_add_flag(run, "degenerate", lowest < MW_DEGENERATE_CONGRUENCE);
}

mw_status mw_save_modes(mw_run *run, const char *name, unsigned modes)
{
    const int32_t bits = (int32_t)modes;
    return mw_add_part(run, &(mw_part){.name = name, .type = MW_INT32S, .values = &bits});
}

mw_status mw_get_modes(mw_run *run, const char *name, unsigned *modes)
{
    mw_part part = {.name = name, .type = MW_INT32S};
    MW_TRY(mw_get_part(run, &part));
    *modes = (unsigned)*(const int32_t *)part.values;
    return MW_OK;
}
