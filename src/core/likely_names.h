/* The names that mark a column or a mode as time, or as counts. */
#pragma once

#include "core/matching.h"

static inline bool mw_is_named_like_time(const char *name)
{
    return mw_matches_any(name, MW_LABELS_OF("year", "yr", "time", "date", "period", "wave",
                                             "month", "quarter", "week", "day", "jahr", "年"));
}

static inline bool mw_is_named_like_count(const char *name)
{
    return mw_matches_any(name, MW_LABELS_OF("n", "count", "counts", "freq*", "anzahl",
                                             "häufigkeit", "度数", "effectif*"));
}
