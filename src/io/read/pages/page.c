/* One saved file: its bytes, its encoding, and whether it is HTML. */
#include "io/read/pages/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_PAGE_MB = 32, CHARSET_SIZE = 40, MOST_BYTES_OF_UTF8 = 3 };

typedef struct content {
    char *bytes; /* and then a NUL */
    size_t size;
} content;

/* Browsers read these charsets as the larger ones that authors really use. */
static const char *const SUPERSETS[][2] =
    {
        {"shift*jis", "CP932"},   {"*sjis", "CP932"},       {"ms_kanji", "CP932"},
        {"*euc*jp", "EUC-JP-MS"}, {"iso-8859-1", "CP1252"}, {"latin1", "CP1252"},
        {"*ascii", "CP1252"},     {"gb2312", "GB18030"},    {"euc-kr", "CP949"},
        {"utf*8", "UTF-8"},       {"utf-16*", "UTF-8"}, /* since the declaration could be read as
                                                           single bytes */
};

static mw_status read_descriptor(mw_run *run, int descriptor, content *file, mw_page *page)
{
    struct stat about;
    if (descriptor < 0 || fstat(descriptor, &about) != 0)
        return mw_format(run, &page->problem, "cannot be opened: %s", strerror(errno));
    if (about.st_size > (off_t)LARGEST_PAGE_MB * 1000000)
        return mw_format(run, &page->problem, "is larger than the limit of %d MB", LARGEST_PAGE_MB);
    file->size = (size_t)about.st_size;
    MW_NEW_UNSET(run, file->bytes, file->size + 1);
    file->bytes[file->size] = '\0';
    if (read(descriptor, file->bytes, file->size) != about.st_size)
        page->problem = "cannot be read to its end";
    return MW_OK;
}

static mw_status read_bytes(mw_run *run, const char *path, content *file, mw_page *page)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const mw_status status = read_descriptor(run, descriptor, file, page);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

/* Copies the value of `name=value` within a tag, if it is there. */
static bool find_setting(const char *tag, size_t tag_length, const char *name,
                         char value[CHARSET_SIZE])
{
    const size_t name_length = strlen(name);
    for (const char *at = tag; at + name_length < tag + tag_length; at++) {
        if (g_ascii_strncasecmp(at, name, name_length) != 0)
            continue;
        const char *sign = at + name_length + strspn(at + name_length, " ");
        if (*sign != '=')
            continue;
        const char *start = sign + strspn(sign, "= \"'");
        const size_t length = strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
        g_strlcpy(value, start, MW_MIN(length + 1, CHARSET_SIZE));
        return length > 0;
    }
    return false;
}

static bool starts_with(const char *text, const char *start)
{
    return g_ascii_strncasecmp(text, start, strlen(start)) == 0;
}

static bool find_declared_charset(const char *html, char charset[CHARSET_SIZE])
{
    for (const char *tag = html; (tag = strchr(tag, '<')); tag++) {
        if (starts_with(tag, "<!--") && !(tag = strstr(tag, "-->")))
            break;
        const char *name = starts_with(tag, "<meta")   ? "charset"
                           : starts_with(tag, "<?xml") ? "encoding"
                                                       : NULL;
        if (name && find_setting(tag, strcspn(tag + 1, "<>") + 1, name, charset))
            return true;
    }
    return false;
}

static const char *superset_of(const char *charset)
{
    for (size_t i = 0; i < MW_COUNT(SUPERSETS); i++)
        if (mw_matches_pattern(SUPERSETS[i][0], charset))
            return SUPERSETS[i][1];
    return charset;
}

/* What a byte order mark says, or NULL. UTF-8's is removed. */
static const char *take_byte_order_mark(content *file)
{
    if (starts_with(file->bytes, "\xFF\xFE") || starts_with(file->bytes, "\xFE\xFF"))
        return "UTF-16";
    if (!starts_with(file->bytes, "\xEF\xBB\xBF"))
        return NULL;
    *file = (content){file->bytes + 3, file->size - 3};
    return "UTF-8";
}

static bool is_html(const char *path, const char *text)
{
    if (mw_matches_pattern("*.txt", path))
        return false;
    return text[strspn(text, " \t\r\n")] == '<' || mw_matches_pattern("*.*htm", path) ||
           mw_matches_pattern("*.*html", path);
}

/* Leaves `decoded->bytes` NULL if the bytes are not in that encoding. */
static mw_status decode(mw_run *run, content file, const char *encoding, content *decoded)
{
    size_t room = MOST_BYTES_OF_UTF8 * file.size;
    char *start;
    MW_NEW_UNSET(run, start, room + 1);
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1)
        return MW_OK;
    char *end = start;
    if (iconv(decoder, &file.bytes, &file.size, &end, &room) != (size_t)-1)
        *decoded = (content){start, (size_t)(end - start)};
    *end = '\0';
    iconv_close(decoder);
    return MW_OK;
}

mw_status mw_read_page(mw_run *run, const char *path, const char *encoding, mw_page *page)
{
    content file = {0}, decoded = {0};
    *page = (mw_page){0};
    MW_TRY(read_bytes(run, path, &file, page));
    if (page->problem || !file.bytes)
        return MW_OK;
    char charset[CHARSET_SIZE];
    const char *declared = take_byte_order_mark(&file);
    if (!declared && (strlen(file.bytes) < file.size || starts_with(file.bytes, "%PDF")))
        return mw_format(run, &page->problem, "is neither HTML nor plain text");
    if (!declared && is_html(path, file.bytes) && find_declared_charset(file.bytes, charset))
        declared = superset_of(charset);
    if (declared || !encoding)
        encoding = declared ? declared : "UTF-8";
    MW_TRY(decode(run, file, encoding, &decoded));
    if (!decoded.bytes || !g_utf8_validate(decoded.bytes, (gssize)decoded.size, NULL))
        return mw_format(run, &page->problem, "cannot be read as %s, %s", encoding,
                         declared ? "which it declares"
                                  : "and declares no charset: try --encoding cp932 or cp1252");
    if (is_html(path, decoded.bytes))
        return mw_extract_sentences(run, decoded.bytes, decoded.size, page);
    page->text = decoded.bytes;
    return MW_OK;
}
