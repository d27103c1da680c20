/* Starts are screened on a compressed array, where they cost next to nothing (Bro and Andersson
 * 1998). A model of it is a model of the whole, with the same loss. */
#pragma once

#include "methods/multiway/parafac/model.h"

typedef struct mw_screen {
    mw_cells core;       /* or the array itself, if compressing would not pay */
    mw_components bases; /* without values for a mode that stays whole */
    double lost_ss;      /* that no model of the core can explain */
    const mw_parafac_problem *whole;
    mw_parafac_problem compressed; /* the same, on the core */
    mw_parafac_problem thin;       /* and on a sample of one mode's levels, if that is not -1 */
    int thinned_mode;
} mw_screen;

/* Whether a short array holds so many imputed values that starts only set out from it. Their long
 * mode's factor is then out of date. */
bool mw_screens_on_observed(const mw_parafac_problem *problem);

mw_status mw_make_screen(mw_run *run, const mw_parafac_problem *whole, mw_screen *screen);

/* Sets `thin`, as the last step of making a screen. */
mw_status mw_thin_screen(mw_run *run, mw_screen *screen);

/* Turns a model of `thin` into one of `compressed`. */
mw_status mw_undo_thinning(mw_run *run, const mw_screen *screen, mw_parafac_model *model,
                           double *loss);

/* Fits start `number` on the screen, and gives it as a model of the whole. */
mw_status mw_screen_start(mw_run *run, const mw_screen *screen, size_t number,
                          const mw_parafac_model *model, mw_iteration *iteration);

/* Improves a screened model on the whole array, by the best algorithm that the problem allows. */
mw_status mw_polish_parafac(mw_run *run, const mw_screen *screen, bool is_resumed,
                            const mw_parafac_model *model, mw_iteration *iteration);
