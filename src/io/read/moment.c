#include "io/read/moment.h"

#include <math.h>
#include <time.h>

static const double YEAR_1000 = -30610224000.0, YEAR_10000 = 253402300800.0;

size_t mw_format_moment(double seconds, char text[MW_MOMENT_TEXT_SIZE])
{
    if (!(seconds >= YEAR_1000 && seconds < YEAR_10000 - 1))
        return 0;
    const time_t whole = (time_t)round(seconds);
    struct tm parts;
    gmtime_r(&whole, &parts);
    return strftime(text, MW_MOMENT_TEXT_SIZE, whole % MW_SECONDS_PER_DAY ? "%F %T" : "%F", &parts);
}
