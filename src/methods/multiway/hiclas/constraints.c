/* A constraint reads WHERE:WHAT, or WHERE:WHAT:FIRST-LAST to bind only some bundles. */
#include "methods/multiway/hiclas/constraints.h"

#include "core/text.h"
#include "methods/multiway/components/modes.h"

enum { GUTTMAN, CONSECUTIVE, PARTITION, MIN_ONES, DECOMPOSABLE, DIAGONAL, N_STRUCTURES };

static const char *const structures[N_STRUCTURES] = {"guttman",  "consecutive",  "partition",
                                                     "min-ones", "decomposable", "diagonal"};

typedef struct constraint {
    const char *text;
    bool on_core;
    hc_rules *rules;
    size_t n_elements;
    int rank;
} constraint;

int mw_hc_mode_reducing(const hc_shape *shape, int data_mode)
{
    for (int n = 0; n < shape->n_modes; n++)
        if (n != shape->slices && mw_has_mode(shape->data_modes[n], data_mode))
            return n;
    return HC_NO_MODE;
}

static mw_status refuse(mw_run *run, const constraint *c, const char *reason)
{
    return mw_fail(run, MW_BAD_USAGE, "--constrain \"%.100s\": %s", c->text, reason);
}

static mw_status find_place(mw_run *run, const mw_tensor *tensor, const char *where,
                            hc_problem *problem, constraint *c)
{
    const hc_shape *shape = &problem->shape;
    int mode = shape->slices;
    c->on_core = mw_same_ignoring_case(where, "core");
    if (!c->on_core) {
        MW_TRY(mw_find_mode(run, tensor, "constrain", where, &mode));
        mode = mw_hc_mode_reducing(shape, mode);
        if (mode == HC_NO_MODE)
            return refuse(run, c, "that mode is unreduced. Constrain the core instead");
    } else if (shape->core_kind == HC_IDENTITY_CORE) {
        return refuse(run, c, "this model's core is fixed. Use --model tucker3");
    } else if (shape->core_kind == HC_FREE_CORE) {
        c->rules = &problem->core_rules.matrix;
        c->rank = shape->rank[shape->n_modes - 1];
        c->n_elements = shape->n_terms / (size_t)c->rank;
        return MW_OK;
    }
    c->rules = &problem->rules[mode];
    c->rank = shape->rank[mode];
    c->n_elements = shape->extent[mode];
    return MW_OK;
}

/* A whole number from 1 to `most`, or else 0. */
static size_t read_count(const char *text, size_t most)
{
    double number;
    const bool fits = mw_parse_number(text, &number) && number >= 1.0 && number <= (double)most;
    return fits && number == floor(number) ? (size_t)number : 0;
}

static mw_status read_bundles(mw_run *run, const constraint *c, const char *text,
                              hc_pattern *bundles)
{
    mw_labels ends;
    MW_TRY(mw_split(run, text, '-', &ends));
    const bool is_range = ends.count == 1 || ends.count == 2;
    const size_t first = is_range ? read_count(ends.text[0], (size_t)c->rank) : 0;
    const size_t last = is_range ? read_count(ends.text[ends.count - 1], (size_t)c->rank) : 0;
    if (first == 0 || last < first)
        return refuse(run, c, "end it with a bundle or a range such as 1-2, within the rank");
    *bundles = mw_low_bits((int)last) & ~mw_low_bits((int)first - 1);
    return MW_OK;
}

static mw_status zero_the_off_diagonal(mw_run *run, hc_problem *problem)
{
    const hc_shape *shape = &problem->shape;
    MW_TRY(mw_hc_make_core_fixable(run, problem));
    for (size_t t = 0; t < shape->n_terms; t++)
        for (int n = 1; n < shape->n_modes; n++)
            if (shape->terms[t].bundle[n] != shape->terms[t].bundle[0])
                problem->core_rules.fixed[t] = 0.0;
    return MW_OK;
}

static mw_status bind_once(mw_run *run, const constraint *c, hc_pattern bundles, hc_pattern *bound)
{
    if (*bound)
        return refuse(run, c, "a mode can have only one constraint of each kind");
    *bound = bundles;
    return MW_OK;
}

static mw_status impose(mw_run *run, const constraint *c, const char *what, hc_pattern bundles,
                        hc_problem *problem)
{
    mw_labels words;
    MW_TRY(mw_split(run, what, '=', &words));
    int kind = 0;
    while (kind < N_STRUCTURES && !(words.count == (kind == MIN_ONES ? 2 : 1) &&
                                    mw_same_ignoring_case(words.text[0], structures[kind])))
        kind++;
    switch (kind) {
    case GUTTMAN:
        return bind_once(run, c, bundles, &c->rules->guttman);
    case CONSECUTIVE:
        return bind_once(run, c, bundles, &c->rules->consecutive);
    case PARTITION:
        return bind_once(run, c, bundles, &c->rules->partition);
    case MIN_ONES:
        c->rules->least_ones = read_count(words.text[1], c->n_elements);
        if (c->rules->least_ones == 0)
            return refuse(run, c, "give a whole number from 1 to the number of elements");
        return bind_once(run, c, bundles, &c->rules->counted);
    case DECOMPOSABLE:
        c->rules->decomposable = true;
        return c->on_core && bundles == mw_low_bits(c->rank)
                   ? MW_OK
                   : refuse(run, c, "it applies to the whole core: write core:decomposable");
    case DIAGONAL:
        return c->rules == &problem->core_rules.matrix && bundles == mw_low_bits(c->rank)
                   ? zero_the_off_diagonal(run, problem)
                   : refuse(run, c, "it applies to the whole core of tucker3, rating or real");
    default:
        return refuse(run, c,
                      "choose from guttman, consecutive, partition, min-ones=N, decomposable and "
                      "diagonal");
    }
}

static mw_status read_constraint(mw_run *run, const mw_tensor *tensor, const char *text,
                                 hc_problem *problem)
{
    constraint c = {.text = text};
    mw_labels parts;
    MW_TRY(mw_split(run, text, ':', &parts));
    if (parts.count != 2 && parts.count != 3)
        return refuse(run, &c,
                      "write a mode or \"core\", a colon and a structure, as in 2:guttman");
    MW_TRY(find_place(run, tensor, parts.text[0], problem, &c));
    hc_pattern bundles = mw_low_bits(c.rank);
    if (parts.count == 3)
        MW_TRY(read_bundles(run, &c, parts.text[2], &bundles));
    return impose(run, &c, parts.text[1], bundles, problem);
}

mw_status mw_hc_read_constraints(mw_run *run, const mw_tensor *tensor, const mw_mode *modes,
                                 hc_problem *problem)
{
    const mw_hiclas_options *options = problem->options;
    const hc_shape *shape = &problem->shape;
    problem->core_rules =
        (hc_core_rules){.most_values = options->core_values.given ? options->core_values.value : 0};
    for (int n = 0; n < shape->n_modes; n++)
        problem->rules[n] = (hc_rules){.flip = hc_flip(shape, n), .order = modes[n].write_order};
    mw_labels texts = {0};
    if (options->constrain)
        MW_TRY(mw_split(run, options->constrain, ',', &texts));
    for (size_t i = 0; i < texts.count; i++)
        MW_TRY(read_constraint(run, tensor, texts.text[i], problem));
    MW_TRY(mw_hc_read_fixed_values(run, modes, problem));
    for (int n = 0; n < shape->n_modes; n++) {
        if (problem->options->update == MW_HICLAS_EXACT && shape->rank[n] > HC_MAX_EXACT_RANK)
            return mw_fail(run, MW_BAD_USAGE,
                           "--update exact takes %d bundles at most. Leave it out, or lower --rank",
                           HC_MAX_EXACT_RANK);
        MW_TRY(mw_hc_list_candidates(run, shape, n, &problem->rules[n]));
    }
    return MW_OK;
}
