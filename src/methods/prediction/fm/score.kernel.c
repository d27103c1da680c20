#include "methods/prediction/fm/score.h"

MW_FM_INLINE void score_rows(const mw_fm_model *model, const mw_fm_design *rows, float *scores,
                             float *sums)
{
    float unwanted[MW_FM_MAX_RANK];
    for (size_t i = 0; i < rows->n_rows; i++) {
        if (i + MW_FM_LOOK_AHEAD < rows->n_rows)
            mw_fm_prefetch_row(model, mw_fm_row_at(rows, i + MW_FM_LOOK_AHEAD));
        float *sum = sums ? sums + i * model->width : unwanted;
        scores[i] = model->bias + mw_fm_score_row(model, mw_fm_row_at(rows, i), sum);
    }
}

void MW_KERNEL(mw_fm_score)(const mw_fm_model *model, const mw_fm_design *rows, float *scores,
                            float *sums)
{
    mw_fm_model own_model = *model;
    mw_fm_design own_rows = *rows;
    MW_FM_SPECIALISE(own_rows, own_model, score_rows(&own_model, &own_rows, scores, sums));
}
