/* The names that mark a column or a mode as time. */
#pragma once

#include "core/matching.h"

static inline bool mw_is_named_like_time(const char *name)
{
    return mw_matches_any(name, MW_LABELS_OF("year", "yr", "time", "date", "period", "wave",
                                             "month", "quarter", "week", "day", "jahr", "年"));
}
