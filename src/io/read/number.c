#include "io/read/number.h"

#include <endian.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* 19 digits fit 64 bits, as does 5^27; 15 digits and 10^22 are exact in a double. */
enum { MOST_DIGITS = 19, EXACT_DIGITS = 15, EXACT_POWER = 22, MOST_POWER = 27, LONGEST = 1100 };

__extension__ typedef unsigned __int128 uint128;

static const double POWER_OF_TEN[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#define FOUR_POWERS(first) (first), (first)*5, (first)*25, (first)*125
static const uint64_t POWER_OF_FIVE[MOST_POWER + 1] = {FOUR_POWERS(1ULL),
                                                       FOUR_POWERS(625ULL),
                                                       FOUR_POWERS(390625ULL),
                                                       FOUR_POWERS(244140625ULL),
                                                       FOUR_POWERS(152587890625ULL),
                                                       FOUR_POWERS(95367431640625ULL),
                                                       FOUR_POWERS(59604644775390625ULL)};

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline const char *take_digits(const char *at, const char *end, uint64_t *digits)
{
    for (; at < end && is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

/* The same for long runs: neighbours merge into pairs, fours and an eight within one word. */
static inline const char *take_many_digits(const char *at, const char *end, uint64_t *digits)
{
    for (; end - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ 0x3030303030303030U;
        if ((word | (word + 0x7676767676767676U)) & 0x8080808080808080U)
            break;
        word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
        word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
        *digits = *digits * 100000000 + ((word * 10000 + (word >> 32U)) & 0xFFFFFFFFU);
    }
    return take_digits(at, end, digits);
}

/* digits / 10^power. The integer quotient by 5^power has 62 or 63 bits, the last of which records a
 * remainder, so converting it rounds as the exact quotient would. */
static double divide_exactly(uint64_t digits, int power)
{
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(POWER_OF_FIVE[power]);
    const uint128 scaled = (uint128)digits << shift;
    const uint64_t quotient = (uint64_t)(scaled / POWER_OF_FIVE[power]);
    const bool is_inexact = quotient * POWER_OF_FIVE[power] != (uint64_t)scaled;
    const uint64_t scale_bits = (uint64_t)(1023 - shift - power) << 52U;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)(quotient | is_inexact) * scale;
}

static double ask_strtod(const char *text, size_t length, char mark)
{
    char copy[LONGEST + 1];
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(text[i] == mark ? '.' : text[i]);
    copy[length] = '\0';
    return strtod(copy, NULL);
}

static size_t count_significant(const char *at, size_t n_digits, char mark)
{
    for (; n_digits > 0 && (*at == '0' || *at == mark); at++)
        n_digits -= *at == '0';
    return n_digits;
}

/* Whether all of the text is an exponent such as e-05. */
static bool take_exponent(const char *at, const char *end, int *exponent)
{
    if ((*at != 'e' && *at != 'E') || ++at == end)
        return false;
    const bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    uint64_t size = 0;
    if (at == end || end - at > 6 || take_digits(at, end, &size) != end)
        return false;
    *exponent = is_negative ? -(int)size : (int)size;
    return true;
}

unsigned mw_scan_number(const char *text, size_t length, char mark, double *number)
{
    if (length == 0 || length > LONGEST)
        return MW_NOT_A_NUMBER;
    const char *const end = text + length;
    const bool is_negative = *text == '-';
    const char *const first = text + (is_negative | (*text == '+'));
    uint64_t digits = 0;
    const char *at = take_digits(first, end, &digits);
    const size_t n_whole = (size_t)(at - first);
    size_t n_fraction = 0;
    unsigned spelling = MW_IS_NUMBER;
    if (at < end && *at == mark) {
        const char *const fraction = at + 1;
        at = take_many_digits(fraction, end, &digits);
        n_fraction = (size_t)(at - fraction);
        const bool like_thousands =
            n_fraction == 3 && n_whole - 1 < 3 && *first != '0' && at == end;
        spelling |= like_thousands ? MW_MAY_SHOW_THOUSANDS : MW_SHOWS_DECIMAL_MARK;
        spelling |= MW_ENDS_IN_ZERO * (unsigned)((n_fraction > 1) & (end[-1] == '0') & (at == end));
    } else if (n_whole > EXACT_DIGITS || *text == '+' || (end - at > 1 && is_digit(at[1]))) {
        spelling |= MW_LOOKS_LIKE_LABEL;
    }
    if (n_whole > 1 && *first == '0')
        spelling |= MW_LOOKS_LIKE_LABEL;
    const size_t n_digits = n_whole + n_fraction;
    int power = 0;
    if (n_digits == 0 || (at < end && !take_exponent(at, end, &power)))
        return MW_NOT_A_NUMBER;
    power -= (int)n_fraction;

    const bool fits =
        n_digits <= MOST_DIGITS || count_significant(first, n_digits, mark) <= MOST_DIGITS;
    double size;
    if (n_digits <= EXACT_DIGITS && abs(power) <= EXACT_POWER)
        size = power < 0 ? (double)(int64_t)digits / POWER_OF_TEN[-power]
                         : (double)(int64_t)digits * POWER_OF_TEN[power];
    else if (fits && digits > 0 && power < 0 && power >= -MOST_POWER)
        size = divide_exactly(digits, -power);
    else
        size = ask_strtod(first, (size_t)(end - first), mark);
    *number = size * (1 - 2 * is_negative);
    return spelling;
}
