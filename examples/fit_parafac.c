/* Fits PARAFAC to a file, and saves the result with its report. Against an installed manyway:
 *
 *     cc fit_parafac.c -o fit_parafac $(pkg-config --cflags --libs manyway)
 *     ./fit_parafac fluorescence.csv result
 */
#include <manyway/io.h>
#include <manyway/parafac.h>

#include <stdio.h>

int main(int n_words, char **words)
{
    if (n_words != 3) {
        fprintf(stderr, "usage: fit_parafac INPUT FOLDER\n");
        return 2;
    }
    mw_parafac_options options = mw_parafac_defaults();
    options.rank = (mw_sizes){1, {{3, 3}}};

    mw_data *data = NULL;
    mw_result *result = NULL;
    mw_error error;
    const mw_read_request request = {.action = &mw_parafac_method.fit, .options = &options};
    const bool is_done = mw_read(words[1], &request, &data, &error) == MW_OK &&
                         mw_parafac(data, &options, NULL, &result, &error) == MW_OK &&
                         mw_save(result, words[2], NULL, &error) == MW_OK;
    if (is_done)
        printf("fit: %.17g\n", mw_result_statistic(result, "fit"));
    else
        fprintf(stderr, "%s\n", error.message);
    mw_result_free(result);
    mw_data_free(data);
    return is_done ? 0 : 1;
}
