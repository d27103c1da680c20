#include "methods/multiway/tsom/analysis.h"

#define FIELD(name) MW_FIELD(mw_tsom_options, name)

enum { LONGEST_SIDE = 100, MOST_EPOCHS = 100000 };

static const mw_option option_rows[] = {
    {"member-map", "Nodes of the member map; 20x20, or smaller for three or more modes",
     FIELD(member_map), .min = 1, .max = LONGEST_SIDE},
    {"item-map", "Nodes of the item map; 20x20, or smaller for three or more modes",
     FIELD(item_map), .min = 1, .max = LONGEST_SIDE},
    {"group-map", "Nodes of the group map", FIELD(group_map), .fallback = "20x20", .min = 1,
     .max = LONGEST_SIDE},
    {"other-maps",
     "Nodes of the maps of the third and later modes; by default to suit their levels",
     FIELD(other_maps), .min = 1, .max = LONGEST_SIDE},
    {"epochs", "Rounds of learning", FIELD(epochs), .fallback = "50", .min = 1, .max = MOST_EPOCHS},
    {"sigma-start", "Width of the neighbourhood at first, on maps that span -1 to 1",
     FIELD(sigma_start), .fallback = "2", .min = 0.01, .max = 10},
    {"sigma-end", "Its width in the last fifth of the epochs; larger gives smoother maps",
     FIELD(sigma_end), .fallback = "0.1", .min = 0.01, .max = 10},
    {"item-info", "A table with a row for each item: its name, scale, wording and so on",
     FIELD(item_info)},
    {"validate", "Measure the error on held-out cells, and test each group's mix of members",
     FIELD(validate)},
    {0},
};

static const mw_output fit_outputs[] = {
    {"members", "Each member's node on the member map"},
    {"items", "Each item's node on the item map"},
    {"groups", "Each group's node on the group map"},
    {"components-N", "For three or more modes: each level's node on the Nth mode's map"},
    {"member-info", "Each member's groups and annotations"},
    {"item-info", "Each item's mean and standard deviation, and the columns of --item-info"},
    {"group-info", "Each group's size and, with --validate, the test of its mix"},
    {"validation", "With --validate: the error on held-out cells of the maps, PCA and item means"},
    {"starts", "With several starts: the loss of each"},
    {0},
};

static const mw_output predict_outputs[] = {
    {"members", "Each new member's node on the member map"},
    {"predictions", "The same, under the name that every method's predictions have"},
    {"groups", "Each new group's node on the group map"},
    {"member-info", "Each new member's groups and annotations"},
    {"group-info", "Each new group's size"},
    {0},
};

static const char *const citations[] = {
    "Ishibashi, H., Shinriki, R., Isogai, H. and Furukawa, T. (2016). Multilevel-multigroup "
    "analysis using a hierarchical tensor SOM network. Lecture Notes in Computer Science, 9949, "
    "459-466.",
    "Iwasaki, T. and Furukawa, T. (2016). Tensor SOM and tensor GTM: nonlinear tensor analysis by "
    "topographic mappings. Neural Networks, 77, 107-125.",
    NULL,
};

const mw_method mw_tsom_method = {
    .name = "tsom",
    .title = "Hierarchical tensor SOM",
    .question =
        "What kinds of people are there, which questions belong together, and how do groups "
        "differ in their mix of people?",
    .example =
        "examples/spi_survey.csv --group group --item-info examples/spi_items.csv --validate",
    .citations = citations,
    MW_USES({MW_HOLDS_SURVEY, "{layout} --group {group}", MW_FIRST_CHOICE},
            {MW_HOLDS_SURVEY, "{layout}", MW_FIRST_CHOICE},
            {MW_HOLDS_ARRAY, "{layout}", MW_SPECIAL_CHOICE}),
    .fit = {.work = mw_tsom_fit,
            .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT |
                         MW_HAS_GROUP,
            .options = option_rows,
            .options_size = sizeof(mw_tsom_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_tsom_predict,
                .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
                .abilities = MW_HANDLES_MISSING | MW_HAS_GROUP,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(tsom)
