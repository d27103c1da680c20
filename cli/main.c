#include "commands.h"

int main(int n_words, char **words)
{
    return run_command((mw_labels){(size_t)n_words - 1, (const char *const *)words + 1},
                       compute_result);
}
