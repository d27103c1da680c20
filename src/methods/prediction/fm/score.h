/* Equation 2 for one row, to be inlined in the kernels. */
#pragma once

#include "methods/prediction/fm/model.h"

#define MW_FM_INLINE static inline __attribute__((always_inline))

/* Eight floats, whatever the kernel set. They go between functions by pointer only. */
typedef float mw_fm_octet
    __attribute__((vector_size(MW_FM_OCTET * sizeof(float)), aligned(sizeof(float))));

#define MW_FM_OCTET_AT(floats) (*(mw_fm_octet *)(floats))

MW_FM_INLINE float mw_fm_total(const mw_fm_octet *octet)
{
    mw_fm_octet sums = *octet;
    sums += __builtin_shufflevector(sums, sums, 4, 5, 6, 7, 0, 1, 2, 3);
    sums += __builtin_shufflevector(sums, sums, 2, 3, 0, 1, 6, 7, 4, 5);
    return sums[0] + sums[1];
}

/* Runs `statement` with the commonest shapes of `design` and `model`, which are local copies, made
 * constants, so that the compiler unrolls the loops over a row's features and factors. */
#define MW_FM_SPECIALISE(design, model, statement)                                                 \
    if (mw_fm_is_pairs(&(design))) {                                                               \
        (design).row_length = 2;                                                                   \
        MW_FM_SPECIALISE_WIDTH(model, statement)                                                   \
    } else {                                                                                       \
        MW_FM_SPECIALISE_WIDTH(model, statement)                                                   \
    }

#define MW_FM_SPECIALISE_WIDTH(model, statement)                                                   \
    switch ((model).width) {                                                                       \
        MW_FM_CASE_OF_WIDTH(8, model, statement)                                                   \
        MW_FM_CASE_OF_WIDTH(16, model, statement)                                                  \
        MW_FM_CASE_OF_WIDTH(32, model, statement)                                                  \
    default:                                                                                       \
        statement;                                                                                 \
    }

#define MW_FM_CASE_OF_WIDTH(constant, model, statement)                                            \
    case constant:                                                                                 \
        (model).width = constant;                                                                  \
        statement;                                                                                 \
        break;

/* How many rows ahead the kernels ask for the memory that they will need. */
enum { MW_FM_LOOK_AHEAD = 12, MW_FM_FLOATS_PER_LINE = 16 };

MW_FM_INLINE void mw_fm_prefetch_row(const mw_fm_model *model, mw_fm_row row)
{
    for (size_t entry = 0; entry < MW_MIN(row.length, 2); entry++) {
        const float *factors = mw_fm_factors_of(model, row.features[entry]);
        __builtin_prefetch(model->weights + row.features[entry]);
        for (size_t f = 0; f < model->width; f += MW_FM_FLOATS_PER_LINE)
            __builtin_prefetch(factors + f);
    }
}

/* The score without the bias. `sum` gets the sum of x_j v_j, from which the gradients follow. Each
 * feature is multiplied by the sum of those before it, so that nothing has to cancel. */
MW_FM_INLINE float mw_fm_score_row(const mw_fm_model *model, mw_fm_row row, float *sum)
{
    mw_fm_octet pairs = {0};
    for (size_t f = 0; f < model->width; f += MW_FM_OCTET) {
        mw_fm_octet before = {0};
        if (row.length > 0)
            before =
                MW_FM_OCTET_AT(mw_fm_factors_of(model, row.features[0]) + f) * mw_fm_value(row, 0);
        for (size_t entry = 1; entry < row.length; entry++) {
            const float *factors = mw_fm_factors_of(model, row.features[entry]);
            const mw_fm_octet term = MW_FM_OCTET_AT(factors + f) * mw_fm_value(row, entry);
            pairs += before * term;
            before += term;
        }
        MW_FM_OCTET_AT(sum + f) = before;
    }
    float linear = 0;
    for (size_t entry = 0; entry < row.length; entry++)
        linear += model->weights[row.features[entry]] * mw_fm_value(row, entry);
    return linear + mw_fm_total(&pairs);
}
