#include "core/dates.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SECONDS_PER_DAY = 86400 };

bool mw_parse_date(const char *text, double *days)
{
    struct tm parts = {0};
    const char *at = strspn(text, "0123456789") == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    double seconds = 0;
    if (at && (*at == ' ' || *at == 'T'))
        at = strptime(at + 1, "%H:%M", &parts);
    if (at && *at == ':') {
        char *end = NULL;
        seconds = strtod(at + 1, &end);
        at = end;
    }
    if (at && *at)
        at = strptime(at, " %z", &parts);
    if (!at || *at)
        return false;
    seconds -= (double)parts.tm_gmtoff;
    *days = ((double)timegm(&parts) + seconds) / SECONDS_PER_DAY;
    return true;
}
