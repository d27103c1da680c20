/* Each lane of a register holds one respondent. The factors of P are kept for as long as the lanes'
 * designs stay the same. Of square matrices, only the lower triangles are used. */
#include "methods/prediction/conjoint/respondents.h"

#include "methods/prediction/conjoint/roots.h"
#include "numeric/normals.h"

enum { LANES = MW_DOUBLE_LANES };

typedef struct lanes {
    const mw_conjoint_panel *panel;
    mw_matrix population;
    size_t p, n_classes;
    double noise_precision;
    const int32_t *designs; /* that the factors belong to */
    mw_doubles *gram, *data /* X'y / sigma^2 */, *vector, *coefficients;
    mw_doubles *own_root; /* of each lane's own class */
    size_t n_pending_batches;
    struct {
        mw_doubles *root; /* of P */
        mw_doubles *pull; /* H^-1 mu */
        mw_doubles *whitened, *pending, *sum_vector, *sum_matrix;
        mw_doubles constant, log_det, weight, n_pending, count;
    } of[MW_CONJOINT_MOST_CLASSES];
} lanes;

static mw_doubles *take(mw_doubles **room, size_t count)
{
    *room += count;
    return *room - count;
}

static mw_doubles load(const double *values)
{
    return *(const mw_doubles *)values;
}

static void begin_lanes(const mw_pass *pass, lanes *l)
{
    const size_t p = pass->panel->n_terms;
    mw_doubles *room = (mw_doubles *)pass->workspace;
    l->panel = pass->panel;
    l->population = pass->population;
    l->p = p;
    l->n_classes = pass->population.n_rows;
    l->noise_precision = 1 / pass->population.values[MW_CLASS_VARIANCE];
    l->designs = NULL;
    l->gram = take(&room, p * p);
    l->n_pending_batches = 0;
    l->own_root = take(&room, p * p);
    l->data = take(&room, p);
    l->vector = take(&room, p);
    l->coefficients = take(&room, p);
    for (size_t t = 0; t < l->n_classes; t++) {
        const double *row = mw_row(l->population, t), *mean = row + MW_CLASS_MEAN;
        l->of[t].root = take(&room, p * p);
        l->of[t].pull = take(&room, p);
        l->of[t].whitened = take(&room, p);
        l->of[t].pending = take(&room, p);
        l->of[t].sum_vector = take(&room, p);
        l->of[t].sum_matrix = take(&room, p * p);
        l->of[t].n_pending = l->of[t].count = mw_spread(0);
        memset(l->of[t].pending, 0, (p + 2) * p * sizeof *room);
        l->of[t].constant = mw_spread(log(row[MW_CLASS_SHARE]) + row[MW_CLASS_LOG_DET] / 2);
        for (size_t a = 0; a < p; a++) {
            l->of[t].pull[a] = mw_spread(mw_dot(mean + p + a * p, mean, p));
            l->of[t].constant -= l->of[t].pull[a] * (mean[a] / 2);
        }
    }
}

static bool has_designs(const lanes *l, const int32_t *designs, size_t place)
{
    return designs && place < l->panel->count &&
           memcmp(designs, l->panel->design + place, LANES * sizeof *designs) == 0;
}

static void load_grams(lanes *l, size_t place)
{
    const size_t p = l->p;
    for (size_t lane = 0; lane < LANES; lane++) {
        const double *gram = l->panel->grams + (size_t)l->panel->design[place + lane] * p * p;
        double *to = (double *)l->gram + lane;
        for (size_t a = 0; a < p; a++)
            for (size_t cell = a * p; cell <= a * p + a; cell++)
                to[cell * LANES] = gram[cell];
    }
}

static void load_data(lanes *l, size_t place)
{
    for (size_t a = 0; a < l->p; a++)
        l->data[a] = load(mw_row(l->panel->products, a) + place) * l->noise_precision;
}

static const double *precision_of(const lanes *l, size_t t)
{
    return mw_row(l->population, t) + MW_CLASS_MEAN + l->p;
}

static void factorise(lanes *l, size_t place)
{
    const size_t p = l->p;
    const double noise_precision = l->noise_precision;
    l->designs = l->panel->design + place;
    load_grams(l, place);
    for (size_t t = 0; t < l->n_classes; t++) {
        const double *precision = precision_of(l, t);
        const mw_doubles *gram = l->gram;
        mw_doubles *restrict root = l->of[t].root;
        for (size_t a = 0; a < p; a++)
            for (size_t cell = a * p; cell <= a * p + a; cell++)
                root[cell] = gram[cell] * noise_precision + precision[cell];
        mw_take_roots(root, p);
        l->of[t].log_det = mw_log_det_of_inverse_roots(root, p);
    }
}

/* Sets each class's L^-1 (X'y / sigma^2 + H^-1 mu), and its weight to log(share x density) less the
 * terms that all classes have. */
static void whiten(lanes *l, size_t place)
{
    if (!has_designs(l, l->designs, place))
        factorise(l, place);
    load_data(l, place);
    for (size_t t = 0; t < l->n_classes; t++) {
        for (size_t a = 0; a < l->p; a++)
            l->of[t].whitened[a] = l->data[a] + l->of[t].pull[a];
        l->of[t].weight = l->of[t].constant + l->of[t].log_det +
                          mw_solve_forward(l->of[t].root, l->p, l->of[t].whitened) / 2;
    }
}

/* Turns the weights into memberships. Returns the log-likelihoods. */
static mw_doubles weigh_classes(lanes *l, size_t place, double log_noise)
{
    mw_doubles highest = l->of[0].weight, total = {0};
    for (size_t t = 1; t < l->n_classes; t++)
        highest = mw_larger_lanes(highest, l->of[t].weight);
    for (size_t t = 0; t < l->n_classes; t++)
        total += l->of[t].weight = mw_exp_lanes(l->of[t].weight - highest);
    const mw_doubles inverse = 1 / total;
    for (size_t t = 0; t < l->n_classes; t++)
        l->of[t].weight *= inverse;
    return highest + mw_log_lanes(total) -
           load(l->panel->squares + place) * (l->noise_precision / 2) -
           load(l->panel->sizes + place) * log_noise;
}

static double log_noise_of(const lanes *l)
{
    return log(2 * M_PI / l->noise_precision) / 2;
}

/* Sets each class's weight to 1 for its members, and to 0 for all others. */
static void indicate(lanes *l, mw_doubles classes)
{
    for (size_t t = 0; t < l->n_classes; t++)
        l->of[t].weight =
            mw_select_lanes((mw_words)(classes == (double)t), mw_spread(1), mw_spread(0));
}

static void copy_root(const lanes *l, size_t t, mw_words into_lanes)
{
    const size_t p = l->p;
    const mw_doubles *root = l->of[t].root;
    mw_doubles *restrict own = l->own_root;
    for (size_t a = 0; a < p; a++)
        for (size_t cell = a * p; cell <= a * p + a; cell++)
            own[cell] = mw_select_lanes(into_lanes, root[cell], own[cell]);
}

/* Lanes of padding get the first class's. */
static void pick_own_roots(const lanes *l, mw_doubles classes)
{
    for (size_t t = 0; t < l->n_classes; t++)
        copy_root(l, t, t ? (mw_words)(classes == (double)t) : ~(mw_words){0});
}

/* The same without the roots of the other classes. */
static void take_own_roots(lanes *l, size_t place, mw_doubles classes)
{
    const size_t p = l->p;
    const double noise_precision = l->noise_precision;
    const mw_doubles *gram = l->gram;
    mw_doubles *restrict own = l->own_root;
    l->designs = NULL;
    load_grams(l, place);
    for (size_t t = 0; t < l->n_classes; t++) {
        const mw_words is_own = t ? (mw_words)(classes == (double)t) : ~(mw_words){0};
        const double *precision = precision_of(l, t);
        for (size_t a = 0; a < p; a++)
            for (size_t cell = a * p; cell <= a * p + a; cell++)
                own[cell] = mw_select_lanes(is_own, gram[cell] * noise_precision + precision[cell],
                                            own[cell]);
    }
    mw_take_roots(own, p);
}

static void add_pending(lanes *l, size_t t, const mw_doubles *covariance)
{
    const size_t p = l->p;
    const mw_doubles *pending = l->of[t].pending, n_pending = l->of[t].n_pending;
    mw_doubles *restrict vector = l->of[t].sum_vector, *restrict matrix = l->of[t].sum_matrix;
    for (size_t a = 0; a < p; a++) {
        mw_doubles sum = covariance[a * p + a] * pending[a];
        matrix[a * p + a] += n_pending * covariance[a * p + a];
        for (size_t b = 0; b < a; b++) {
            matrix[a * p + b] += n_pending * covariance[a * p + b];
            sum += covariance[a * p + b] * pending[b];
            vector[b] += covariance[a * p + b] * pending[a];
        }
        vector[a] += sum;
    }
    memset(l->of[t].pending, 0, p * sizeof *pending);
    l->of[t].count += n_pending;
    l->of[t].n_pending = mw_spread(0);
}

/* Multiplies by P^-1 what has gathered under the present designs, and spends their roots. One
 * batch, whose `classes` these are, needs one inverse. */
static void settle_pending(lanes *l, mw_doubles classes)
{
    const bool is_single = l->n_pending_batches == 1;
    if (is_single) {
        pick_own_roots(l, classes);
        mw_invert_from_roots(l->own_root, l->p);
    }
    for (size_t t = 0; t < l->n_classes; t++) {
        if (!is_single)
            mw_invert_from_roots(l->of[t].root, l->p);
        add_pending(l, t, is_single ? l->own_root : l->of[t].root);
    }
    l->n_pending_batches = 0;
}

static void store_sums(const lanes *l, mw_matrix sums)
{
    const size_t p = l->p;
    for (size_t t = 0; t < l->n_classes; t++) {
        double *vector = mw_row(sums, t) + MW_SUM_VECTOR, *matrix = vector + p;
        mw_row(sums, t)[MW_SUM_COUNT] = mw_sum_lanes(l->of[t].count, LANES);
        for (size_t a = 0; a < p; a++) {
            vector[a] = mw_sum_lanes(l->of[t].sum_vector[a], LANES);
            for (size_t b = 0; b <= a; b++)
                matrix[a * p + b] = matrix[b * p + a] =
                    mw_sum_lanes(l->of[t].sum_matrix[a * p + b], LANES);
        }
    }
}

static mw_doubles pick_classes(const lanes *l, size_t n_left, mw_random *random)
{
    mw_doubles rest = {0}, classes = {0};
    for (size_t lane = 0; lane < LANES && l->n_classes > 1; lane++)
        rest[lane] = mw_random_uniform(random);
    for (size_t t = 0; t + 1 < l->n_classes; t++) {
        rest -= l->of[t].weight;
        classes += mw_select_lanes((mw_words)(rest > 0), mw_spread(1), mw_spread(0));
    }
    for (size_t lane = n_left; lane < LANES; lane++)
        classes[lane] = -1;
    return classes;
}

double MW_KERNEL(mw_draw_classes)(const mw_pass *pass)
{
    lanes l;
    begin_lanes(pass, &l);
    const double log_noise = log_noise_of(&l);
    double log_likelihood = 0;
    for (size_t place = 0; place < l.panel->count; place += LANES) {
        const size_t n_left = l.panel->count - place;
        whiten(&l, place);
        log_likelihood += mw_sum_lanes(weigh_classes(&l, place, log_noise), n_left);
        const mw_doubles classes = pick_classes(&l, n_left, pass->random);
        *(mw_doubles *)(pass->classes + place) = classes;
        indicate(&l, classes);
        for (size_t t = 0; t < l.n_classes; t++) {
            l.of[t].n_pending += l.of[t].weight;
            for (size_t a = 0; a < l.p; a++)
                l.of[t].pending[a] += l.of[t].weight * l.data[a];
        }
        l.n_pending_batches++;
        if (!has_designs(&l, l.designs, place + LANES))
            settle_pending(&l, classes);
    }
    store_sums(&l, pass->sums);
    return log_likelihood;
}

static void add_scatter(lanes *l, size_t t)
{
    const size_t p = l->p;
    const double *mean = mw_row(l->population, t) + MW_CLASS_MEAN;
    mw_doubles *restrict offset = l->vector, *restrict matrix = l->of[t].sum_matrix;
    l->of[t].count += l->of[t].weight;
    for (size_t a = 0; a < p; a++) {
        const mw_doubles own = offset[a] = (l->coefficients[a] - mean[a]) * l->of[t].weight;
        for (size_t b = 0; b <= a; b++)
            matrix[a * p + b] += own * offset[b];
    }
}

static mw_doubles residual_squares(const lanes *l, size_t place)
{
    const size_t p = l->p;
    const mw_doubles *beta = l->coefficients;
    mw_doubles squares = load(l->panel->squares + place);
    for (size_t a = 0; a < p; a++) {
        mw_doubles half = l->gram[a * p + a] * beta[a] / 2;
        for (size_t b = 0; b < a; b++)
            half += l->gram[a * p + b] * beta[b];
        squares += 2 * beta[a] * (half - load(mw_row(l->panel->products, a) + place));
    }
    return squares;
}

static void draw_coefficients(lanes *l, size_t place, mw_doubles classes, mw_random *random)
{
    const size_t p = l->p;
    if (!has_designs(l, l->designs, place) &&
        has_designs(l, l->panel->design + place, place + LANES))
        factorise(l, place);
    if (has_designs(l, l->designs, place))
        pick_own_roots(l, classes);
    else
        take_own_roots(l, place, classes);
    load_data(l, place);
    for (size_t t = 0; t < l->n_classes; t++)
        for (size_t a = 0; a < p; a++)
            l->data[a] += l->of[t].weight * l->of[t].pull[a];
    mw_solve_forward(l->own_root, p, l->data);
    MW_KERNEL(mw_fill_with_normals)(random, (double *)l->coefficients, p * LANES);
    for (size_t a = 0; a < p; a++)
        l->coefficients[a] += l->data[a];
    mw_solve_backward(l->own_root, p, l->coefficients);
}

double MW_KERNEL(mw_draw_partworths)(const mw_pass *pass)
{
    lanes l;
    begin_lanes(pass, &l);
    double squares = 0;
    for (size_t place = 0; place < l.panel->count; place += LANES) {
        const mw_doubles classes = load(pass->classes + place);
        indicate(&l, classes);
        draw_coefficients(&l, place, classes, pass->random);
        for (size_t t = 0; t < l.n_classes; t++)
            add_scatter(&l, t);
        squares += mw_sum_lanes(residual_squares(&l, place), l.panel->count - place);
    }
    store_sums(&l, pass->sums);
    return fmax(squares, 0);
}

void MW_KERNEL(mw_add_expectations)(const mw_pass *pass, size_t begin, size_t end,
                                    const mw_expectations *totals)
{
    lanes l;
    begin_lanes(pass, &l);
    const double log_noise = log_noise_of(&l);
    for (size_t place = begin; place < end; place += LANES) {
        whiten(&l, place);
        *(mw_doubles *)(totals->log_likelihoods + place) = weigh_classes(&l, place, log_noise);
        for (size_t t = 0; t < l.n_classes; t++) {
            *(mw_doubles *)(mw_row(totals->memberships, t) + place) += l.of[t].weight;
            mw_solve_backward(l.of[t].root, l.p, l.of[t].whitened);
            for (size_t a = 0; a < l.p; a++)
                *(mw_doubles *)(mw_row(totals->coefficients, a) + place) +=
                    l.of[t].weight * l.of[t].whitened[a];
        }
    }
}
