/* From --model, --rank and their like to the list of models to fit. */
#pragma once

#include "core/tensor.h"
#include "methods/multiway/hiclas/hiclas.h"
#include "methods/multiway/hiclas/model.h"

typedef struct hc_specs {
    size_t count;
    hc_spec *spec;
} hc_specs;

/* All of them are binary, or all are of one other family. */
mw_status mw_hc_list_specs(mw_run *run, const mw_hiclas_options *options, const mw_tensor *tensor,
                           hc_specs *specs);

/* As --model spells it. */
const char *mw_hc_model_name(const hc_spec *spec);

/* Fills in the family and form of that name, and returns whether there is one. */
bool mw_hc_find_model(const char *name, hc_spec *spec);

/* "3", or "3,2,2" with 0 for an unreduced mode. */
mw_status mw_hc_rank_text(mw_run *run, const hc_spec *spec, int n_modes, const char **text);
