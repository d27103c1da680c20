#include "methods/prediction/choquet/grades.h"

#include "numeric/vector_math.h"

void MW_KERNEL(mw_chances_against)(double *log_odds, size_t count)
{
    static const double CERTAIN = 300;
    for (size_t i = 0; i < count; i += MW_DOUBLE_LANES) {
        const mw_doubles x = mw_load_lanes(log_odds + i, count - i, 0), none = {0};
        const mw_words is_certain = (mw_words)(x > CERTAIN);
        const mw_doubles odds = mw_exp_lanes(mw_select_lanes(is_certain, none, x));
        mw_store_lanes(log_odds + i, count - i, mw_select_lanes(is_certain, none, 1 / (1 + odds)));
    }
}
