#include "methods/prediction/fold_change/saved.h"

#include "core/result.h"

enum { NUMERATOR, DENOMINATOR, CLASS, RULE_SIZE };
enum { LOG_BASE, IS_CONJUNCTION, N_SETTINGS };

mw_status mw_fc_save(mw_run *run, const mw_fc_profiles *profiles, const mw_fc_ensemble *ensemble)
{
    int32_t(*rules)[RULE_SIZE], *numbers, n_used = 0;
    double *thresholds;
    const char **names;
    MW_NEW(run, rules, ensemble->size);
    MW_NEW(run, thresholds, ensemble->size);
    MW_NEW(run, names, 2 * ensemble->size);
    MW_NEW(run, numbers, profiles->genes.count);
    for (size_t r = 0; r < ensemble->size; r++) {
        const mw_fc_rule *rule = &ensemble->rules[r];
        for (int side = NUMERATOR; side <= DENOMINATOR; side++) {
            const int32_t gene = side == NUMERATOR ? rule->numerator : rule->denominator;
            if (numbers[gene] == 0) {
                names[n_used] = profiles->genes.text[gene];
                numbers[gene] = ++n_used;
            }
            rules[r][side] = numbers[gene] - 1;
        }
        rules[r][CLASS] = rule->class;
        thresholds[r] = rule->threshold;
    }
    const double settings[N_SETTINGS] = {profiles->log_base, ensemble->is_conjunction};
    MW_TRY(mw_add_labels_part(run, "variables", (mw_labels){(size_t)n_used, names}));
    MW_TRY(mw_add_part(run, &(mw_part){"rules", MW_INT32S, 2, {ensemble->size, RULE_SIZE}, rules}));
    MW_TRY(mw_add_part(run, &(mw_part){"thresholds", MW_DOUBLES, 1, {ensemble->size}, thresholds}));
    return mw_add_part(run, &(mw_part){"settings", MW_DOUBLES, 1, {N_SETTINGS}, settings});
}

mw_status mw_fc_load(mw_run *run, mw_labels *genes, double *log_base, mw_fc_ensemble *ensemble)
{
    mw_part rules = {"rules", MW_INT32S, 2, {0, RULE_SIZE}};
    mw_part settings = {"settings", MW_DOUBLES, 1, {N_SETTINGS}};
    MW_TRY(mw_get_labels_part(run, "variables", genes));
    MW_TRY(mw_get_part(run, &rules));
    MW_TRY(mw_get_part(run, &settings));
    mw_part thresholds = {"thresholds", MW_DOUBLES, 1, {rules.extent[0]}};
    MW_TRY(mw_get_part(run, &thresholds));
    *log_base = ((const double *)settings.values)[LOG_BASE];
    *ensemble = (mw_fc_ensemble){
        rules.extent[0], .is_conjunction = ((const double *)settings.values)[IS_CONJUNCTION] != 0};
    MW_NEW(run, ensemble->rules, ensemble->size);
    for (size_t r = 0; r < ensemble->size; r++) {
        const int32_t *rule = (const int32_t *)rules.values + r * RULE_SIZE;
        if ((size_t)rule[NUMERATOR] >= genes->count || (size_t)rule[DENOMINATOR] >= genes->count)
            return mw_fail_damaged_model(run, "rules");
        ensemble->rules[r] = (mw_fc_rule){rule[NUMERATOR], rule[DENOMINATOR],
                                          ((const double *)thresholds.values)[r], rule[CLASS]};
    }
    return MW_OK;
}
