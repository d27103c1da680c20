/* Numbers to and from text. */
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool mw_parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    /* strtod also takes leading spaces, hexadecimal numbers and "nan". */
    return end != text && *end == '\0' && !isnan(*number) && !strpbrk(text, " \t\n\rxX");
}

/* C++'s std::to_chars gives the fewest digits that read back, which C has no call for, and is ten
 * times as fast as printf. It is linked statically, and takes nothing else of its library along. */
typedef enum chars_format { SCIENTIFIC = 1, FIXED = 2 } chars_format;
typedef struct to_chars_result {
    char *end;
    int error;
} to_chars_result;
to_chars_result std_to_chars(char *first, char *last, double number,
                             chars_format format) __asm__("_ZSt8to_charsPcS_dSt12chars_format");

size_t mw_format_number(double number, char text[MW_NUMBER_TEXT_SIZE])
{
    const double size = fabs(number);
    const chars_format format = size == 0.0 || (size >= 1e-4 && size < 1e16) ? FIXED : SCIENTIFIC;
    /* Adding zero turns -0 into 0. */
    char *end = std_to_chars(text, text + MW_NUMBER_TEXT_SIZE - 1, number + 0.0, format).end;
    *end = '\0';
    return (size_t)(end - text);
}
