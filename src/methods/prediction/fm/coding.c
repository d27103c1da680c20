#include "methods/prediction/fm/coding.h"

mw_status mw_fm_begin_coding(mw_run *run, mw_fm_coding *coding)
{
    const size_t n_known = mw_fm_count_known(coding), n_groups = coding->groups.count;
    mw_fm_features *features = &coding->features;
    *features = (mw_fm_features){.count = n_known + n_groups, .n_groups = n_groups};
    MW_NEW(run, features->group, features->count);
    MW_NEW(run, features->n_rows, features->count);
    MW_NEW(run, features->has_mean, n_groups);
    MW_NEW(run, coding->names, n_known);
    MW_NEW(run, coding->centres, n_known);
    MW_NEW(run, coding->scales, n_known);
    for (size_t g = 0; g < n_groups; g++) {
        for (int32_t j = coding->first[g]; j < coding->first[g + 1]; j++) {
            features->group[j] = (int32_t)g;
            coding->scales[j] = 1;
        }
        features->group[mw_fm_unseen_feature(coding, g)] = (int32_t)g;
    }
    return MW_OK;
}
