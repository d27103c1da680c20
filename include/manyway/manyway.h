/* The whole library but for files. Each method adds a header of its own, such as <manyway/tsom.h>.
 */
#pragma once

#include "manyway/data.h"
#include "manyway/host.h"
#include "manyway/method.h"
#include "manyway/options.h"
#include "manyway/result.h"
#include "manyway/tasks.h"

const char *mw_version(void);
