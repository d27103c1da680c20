#include "manyway/io.h"
#include <string.h>
__attribute__((weak)) mw_status mw_report_html(const mw_result *result, const char *command,
                                               char **html, mw_error *error)
{
    (void)result;
    (void)command;
    (void)error;
    *html = strdup("");
    return MW_OK;
}
