#include "terminal.h"

#include "core/run.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { LINE_WIDTH = 100, BAR_WIDTH = 24, EXIT_BAD_DATA = 1, EXIT_BAD_USAGE = 2 };

/* A quick run shows no progress, and an estimate needs some time to go on. */
#define SECONDS_BEFORE_PROGRESS 0.5

static volatile sig_atomic_t caught_signal;

static bool steers_terminal(gunichar character)
{
    const bool turns_direction = (character >= 0x202A && character <= 0x202E) ||
                                 (character >= 0x2066 && character <= 0x2069);
    return g_unichar_iscntrl(character) || turns_direction;
}

static void print_span(FILE *stream, const char *text, const char *end)
{
    while (text < end) {
        const gunichar character = g_utf8_get_char_validated(text, end - text);
        const char *next = g_unichar_validate(character) ? g_utf8_next_char(text) : text + 1;
        if (g_unichar_validate(character) && !steers_terminal(character))
            fwrite(text, 1, (size_t)(next - text), stream);
        else
            for (; text < next; text++)
                fprintf(stream, "\\x%02x", (unsigned char)*text);
        text = next;
    }
}

void print_safely(FILE *stream, const char *text)
{
    print_span(stream, text, text + strlen(text));
}

/* The cells that a word takes on a terminal. */
static size_t width_of(const char *word, size_t length)
{
    size_t width = 0;
    if (!g_utf8_validate(word, (gssize)length, NULL))
        return length;
    for (const char *at = word; at < word + length; at = g_utf8_next_char(at))
        width += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
    return width;
}

void print_wrapped(FILE *stream, int indent, const char *text)
{
    for (size_t column = (size_t)indent; *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " "), width = width_of(text, length);
        if (column > (size_t)indent && column + 1 + width > LINE_WIDTH) {
            fprintf(stream, "\n%*s", indent, "");
            column = (size_t)indent;
        } else if (column > (size_t)indent) {
            fputc(' ', stream);
            column++;
        }
        print_span(stream, text, text + length);
        text += length;
        column += width;
    }
    fputc('\n', stream);
}

int conclude(mw_status status, const mw_error *error)
{
    if (status == MW_OK)
        return fflush(stdout) == 0 ? 0 : EXIT_BAD_DATA;
    fputs("manyway: ", stderr);
    print_safely(stderr, caught_signal ? "interrupted; nothing was written" : error->message);
    fputc('\n', stderr);
    if (caught_signal)
        return 128 + caught_signal;
    return status == MW_BAD_USAGE ? EXIT_BAD_USAGE : EXIT_BAD_DATA;
}

static void note_signal(int number)
{
    caught_signal = number;
}

static bool was_interrupted(void *user)
{
    (void)user;
    return caught_signal != 0;
}

static void print_time_left(double seconds)
{
    if (seconds < 100.0)
        fprintf(stderr, ", about %.0f s left", MW_MAX(seconds, 1.0));
    else if (seconds < 6000.0)
        fprintf(stderr, ", about %.0f min left", seconds / 60.0);
    else
        fprintf(stderr, ", about %.1f h left", seconds / 3600.0);
}

static void draw_progress(void *user, const char *stage, double share)
{
    progress_line *line = user;
    const double now = mw_now();
    if (stage != line->stage || share < line->last_share)
        line->stage_started = now;
    line->stage = stage;
    line->last_share = share;
    if (now - line->started < SECONDS_BEFORE_PROGRESS)
        return;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    const double elapsed = now - line->stage_started;
    if (share > 0.0)
        fprintf(stderr, "\r%s [%-*s] %3.0f%%", stage, BAR_WIDTH, bar, 100.0 * share);
    else
        fprintf(stderr, "\r%s, %.0f s so far", stage, elapsed);
    if (share > 0.0 && elapsed >= SECONDS_BEFORE_PROGRESS)
        print_time_left(elapsed * (1.0 - share) / share);
    fputs("\033[K", stderr);
    line->is_shown = true;
}

void clear_progress(progress_line *line)
{
    if (line->is_shown)
        fputs("\r\033[K", stderr);
    line->is_shown = false;
}

mw_host open_terminal_host(progress_line *line, bool quiet)
{
    /* A second Ctrl-C ends the process at once. */
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a quota gives an error, and the folder is tidied away */
    *line = (progress_line){.started = mw_now()};
    return (mw_host){.user = line,
                     .interrupted = was_interrupted,
                     .progress = !quiet && isatty(STDERR_FILENO) ? draw_progress : NULL};
}
