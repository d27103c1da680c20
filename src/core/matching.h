/* Looking a name up in a short list. For a long one, see core/dictionary.h. */
#pragma once

#include "core/text.h"

#include <string.h>

/* Whether `name` fits one of the patterns, as in mw_matches_pattern. */
static inline bool mw_matches_any(const char *name, mw_labels patterns)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (mw_matches_pattern(patterns.text[i], name))
            return true;
    return false;
}

/* Where `name` first stands in any letter case, or else MW_MISSING_CODE. */
static inline int32_t mw_find_in_any_case(mw_labels labels, const char *name)
{
    for (size_t i = 0; i < labels.count; i++)
        if (mw_same_ignoring_case(labels.text[i], name))
            return (int32_t)i;
    return MW_MISSING_CODE;
}

/* The same, but the exact spelling comes first. */
static inline int32_t mw_find_label(mw_labels labels, const char *name)
{
    for (size_t i = 0; i < labels.count; i++)
        if (strcmp(labels.text[i], name) == 0)
            return (int32_t)i;
    return mw_find_in_any_case(labels, name);
}
