/* Numbers to and from text. */
#include "core/text.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool mw_parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    /* strtod also takes leading spaces, hexadecimal numbers and "nan". */
    return end != text && *end == '\0' && !isnan(*number) && !strpbrk(text, " \t\n\rxX");
}

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The eight digits of a number below 1e8, found side by side in one word, the first lowest. */
static uint64_t eight_digits(uint64_t number)
{
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return htole64((tens | (twos - 10 * tens) << 8) + 0x3030303030303030);
}

/* digits / 10^n_decimals, without trailing zeros, for up to 23 decimals. */
static size_t write_decimal(uint64_t digits, int n_decimals, char *text)
{
    const uint64_t words[] = {eight_digits(digits / 100000000 / 100000000),
                              eight_digits(digits / 100000000 % 100000000),
                              eight_digits(digits % 100000000)};
    const char *first = (const char *)words, *end = first + sizeof words, *point = end - n_decimals;
    const size_t n_zero_words = digits < 100000000 ? 2 : digits < 10000000000000000;
    first = MW_MIN(first + n_zero_words * sizeof *words, point - 1);
    while (first < point - 1 && *first == '0')
        first++;
    while (end > point && end[-1] == '0')
        end--;
    char *next = mempcpy(text, first, (size_t)(point - first));
    if (end > point) {
        *next++ = '.';
        next = mempcpy(next, point, (size_t)(end - point));
    }
    *next = '\0';
    return (size_t)(next - text);
}

/* size * 10^n_decimals, rounded to a whole number in exact arithmetic, for up to 31 decimals. */
static uint64_t scale_exactly(double size, int n_decimals)
{
    int exponent;
    const uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    const int n_first = MW_MIN(n_decimals, 22);
    __uint128_t product =
        (__uint128_t)mantissa * (uint64_t)(powers_of_ten[n_first] / (1 << n_first));
    for (int place = n_first; place < n_decimals; place++)
        product *= 5;
    const int shift = 53 - exponent - n_decimals;
    return (uint64_t)(((product >> (shift - 1)) + 1) >> 1);
}

/* For 1e-4 <= size < 1e13, ten times as fast as printf. Seventeen digits always read back. Fewer do
 * if the division, which rounds just as a parser would, gives the number again. */
static size_t write_moderate(double size, char *text)
{
    int n_decimals = 18;
    while (n_decimals > 1 && size * powers_of_ten[n_decimals] >= 1e15)
        n_decimals--;
    for (const int last = n_decimals + 1; n_decimals <= last; n_decimals++) {
        const uint64_t digits = scale_exactly(size, n_decimals);
        if (digits <= 1ULL << 53 && (double)digits / powers_of_ten[n_decimals] == size)
            return write_decimal(digits, n_decimals, text);
    }
    n_decimals += scale_exactly(size, n_decimals) < (uint64_t)1e16;
    return write_decimal(scale_exactly(size, n_decimals), n_decimals, text);
}

/* What "%.17g" gives, from 1e-14 to 1e-4. False for other sizes, and beside a power of ten. */
static bool write_small(double size, char *text)
{
    if (!(size >= 1e-14 && size < 1e-4))
        return false;
    const int exponent = -(int)floor(log10(size));
    const uint64_t digits = scale_exactly(size, 16 + exponent);
    if (digits <= (uint64_t)1e16 || digits >= (uint64_t)1e17)
        return false;
    text = stpcpy(text + write_decimal(digits, 16, text), exponent < 10 ? "e-0" : "e-");
    return write_decimal((uint64_t)exponent, 0, text) > 0;
}

/* A run of zeros or nines is the mark of a short decimal, which is worth a second try. */
static size_t write_extreme(double number, char text[MW_NUMBER_TEXT_SIZE])
{
    if (!write_small(fabs(number), text + (number < 0.0)))
        snprintf(text, MW_NUMBER_TEXT_SIZE, "%.17g", number);
    if (strstr(text, "0000") || strstr(text, "9999")) {
        char shorter[MW_NUMBER_TEXT_SIZE];
        snprintf(shorter, sizeof shorter, "%.15g", number);
        if (strtod(shorter, NULL) == number)
            memcpy(text, shorter, sizeof shorter);
    }
    return strlen(text);
}

size_t mw_format_number(double number, char text[MW_NUMBER_TEXT_SIZE])
{
    const double size = fabs(number);
    const size_t n_signs = number < 0.0;
    text[0] = '-';
    if (size <= 0x1p53 && size == (double)(uint64_t)size)
        return n_signs + write_decimal((uint64_t)size, 0, text + n_signs);
    if (size >= 1e-4 && size < 1e13)
        return n_signs + write_moderate(size, text + n_signs);
    return write_extreme(number, text);
}
