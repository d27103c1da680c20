/* What both kernels do with a register of rules. */
#pragma once

#include "methods/prediction/fold_change/search.h"
#include "numeric/bits.h"

/* All ones where a balance between `lowest` and `highest` may pass. */
static inline mw_int32s mw_fc_passes(const mw_fc_screen *screen, mw_int32s lowest,
                                     mw_int32s highest)
{
    return (highest >= screen->above) | (lowest <= screen->below);
}

static inline bool mw_fc_is_any(mw_int32s flags)
{
    uint64_t any = 0;
    for (int lane = 0; lane < MW_DOUBLE_LANES; lane++)
        any |= ((mw_words)flags)[lane];
    return any != 0;
}
