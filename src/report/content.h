/* All that the page shows, as the JSON that web/content.js describes. */
#pragma once

#include "report/encode.h"

/* NULL if memory runs out. */
json_t *mw_report_content(const mw_result *result, const char *command);
