/* Each lane of a register holds one respondent. The factors of P are kept for as long as the lanes'
 * designs stay the same. Of square matrices, only the lower triangles are used. */
#include "methods/prediction/conjoint/respondents.h"

#include "numeric/normals.h"
#include "numeric/vector_math.h"

enum { LANES = MW_DOUBLE_LANES };

typedef struct lanes {
    const mw_panel *panel;
    mw_matrix population;
    size_t p, n_classes;
    double noise_precision;
    const int32_t *designs; /* that the factors belong to */
    mw_doubles *gram, *data /* X'y / sigma^2 */, *vector, *coefficients;
    struct {
        mw_doubles *root; /* W, where W'W = P^-1 */
        mw_doubles *pull; /* H^-1 mu */
        mw_doubles *whitened, *pending, *sum_vector, *sum_matrix;
        mw_doubles constant, weight, n_pending, count;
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
    l->data = take(&room, p);
    l->vector = take(&room, p);
    l->coefficients = take(&room, p);
    for (size_t t = 0; t < l->n_classes; t++) {
        const double *mean = mw_row(l->population, t) + MW_CLASS_MEAN;
        l->of[t].root = take(&room, p * p);
        l->of[t].pull = take(&room, p);
        l->of[t].whitened = take(&room, p);
        l->of[t].pending = take(&room, p);
        l->of[t].sum_vector = take(&room, p);
        l->of[t].sum_matrix = take(&room, p * p);
        l->of[t].n_pending = l->of[t].count = mw_spread(0);
        memset(l->of[t].pending, 0, (p + 2) * p * sizeof *room);
        for (size_t a = 0; a < p; a++)
            l->of[t].pull[a] = mw_spread(mw_dot(mean + p + a * p, mean, p));
    }
}

/* Cholesky's factor of P, whose inverse then replaces it. Returns log det W. */
static mw_doubles invert_root(const lanes *l, const double *precision, mw_doubles *restrict w)
{
    const size_t p = l->p;
    mw_doubles log_det = {0}, product = mw_spread(1);
    for (size_t b = 0; b < p; b++) {
        for (size_t a = b; a < p; a++) {
            mw_doubles rest = l->gram[a * p + b] * l->noise_precision + precision[a * p + b];
            for (size_t c = 0; c < b; c++)
                rest -= w[a * p + c] * w[b * p + c];
            w[a * p + b] = a == b ? 1 / mw_sqrt_lanes(rest) : rest * w[b * p + b];
        }
        product *= w[b * p + b];
        if (b % 16 == 15 || b == p - 1) {
            log_det += mw_log_lanes(product);
            product = mw_spread(1);
        }
    }
    for (size_t a = 1; a < p; a++)
        for (size_t b = 0; b < a; b++) {
            mw_doubles sum = {0};
            for (size_t c = b; c < a; c++)
                sum -= w[a * p + c] * w[c * p + b];
            w[a * p + b] = sum * w[a * p + a];
        }
    return log_det;
}

static bool designs_change(const lanes *l, size_t place)
{
    return !l->designs ||
           memcmp(l->designs, l->panel->design + place, LANES * sizeof *l->designs) != 0;
}

static void factorise(lanes *l, size_t place)
{
    const size_t p = l->p;
    l->designs = l->panel->design + place;
    const double *grams[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        grams[lane] = l->panel->grams + (size_t)l->designs[lane] * p * p;
    for (size_t a = 0; a < p; a++)
        for (size_t cell = a * p; cell <= a * p + a; cell++)
            for (size_t lane = 0; lane < LANES; lane++)
                l->gram[cell][lane] = grams[lane][cell];
    for (size_t t = 0; t < l->n_classes; t++) {
        const double *row = mw_row(l->population, t), *mean = row + MW_CLASS_MEAN;
        l->of[t].constant = invert_root(l, mean + p, l->of[t].root) + log(row[MW_CLASS_SHARE]) +
                            row[MW_CLASS_LOG_DET] / 2;
        for (size_t a = 0; a < p; a++)
            l->of[t].constant -= l->of[t].pull[a] * (mean[a] / 2);
    }
}

/* Sets each class's W (X'y / sigma^2 + H^-1 mu), and its weight to log(share x density) less the
 * terms that all classes have. */
static void whiten(lanes *l, size_t place)
{
    const size_t p = l->p;
    if (designs_change(l, place))
        factorise(l, place);
    for (size_t a = 0; a < p; a++)
        l->data[a] = load(mw_row(l->panel->products, a) + place) * l->noise_precision;
    for (size_t t = 0; t < l->n_classes; t++) {
        const mw_doubles *root = l->of[t].root, *pull = l->of[t].pull, *data = l->data;
        mw_doubles *restrict sum = l->vector, *restrict whitened = l->of[t].whitened, squares = {0};
        for (size_t a = 0; a < p; a++) {
            sum[a] = data[a] + pull[a];
            mw_doubles entry = {0};
            for (size_t b = 0; b <= a; b++)
                entry += root[a * p + b] * sum[b];
            whitened[a] = entry;
            squares += entry * entry;
        }
        l->of[t].weight = l->of[t].constant + squares / 2;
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

/* coefficients = the sum over the classes of weight W' whitened. */
static void mix_coefficients(lanes *l)
{
    const size_t p = l->p;
    for (size_t b = 0; b < p; b++) {
        mw_doubles mixed = {0};
        for (size_t t = 0; t < l->n_classes; t++) {
            const mw_doubles *root = l->of[t].root, *whitened = l->of[t].whitened;
            mw_doubles entry = {0};
            for (size_t a = b; a < p; a++)
                entry += root[a * p + b] * whitened[a];
            mixed += l->of[t].weight * entry;
        }
        l->coefficients[b] = mixed;
    }
}

static mw_doubles indicate(mw_doubles classes, size_t t)
{
    return mw_select_lanes((mw_words)(classes == (double)t), mw_spread(1), mw_spread(0));
}

/* Multiplies by P^-1 what has gathered under the present designs. */
static void settle_pending(lanes *l)
{
    const size_t p = l->p;
    for (size_t t = 0; l->designs && t < l->n_classes; t++) {
        const mw_doubles *root = l->of[t].root, n_pending = l->of[t].n_pending;
        mw_doubles *pending = l->of[t].pending, *restrict vector = l->of[t].sum_vector;
        mw_doubles *restrict matrix = l->of[t].sum_matrix;
        for (size_t a = 0; a < p; a++)
            for (size_t b = 0; b <= a; b++) {
                mw_doubles covariance = {0};
                for (size_t c = a; c < p; c++)
                    covariance += root[c * p + a] * root[c * p + b];
                matrix[a * p + b] += n_pending * covariance;
                vector[a] += covariance * pending[b];
                if (b < a)
                    vector[b] += covariance * pending[a];
            }
        memset(pending, 0, p * sizeof *pending);
        l->of[t].count += n_pending;
        l->of[t].n_pending = mw_spread(0);
    }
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
        if (designs_change(&l, place))
            settle_pending(&l);
        whiten(&l, place);
        log_likelihood += mw_sum_lanes(weigh_classes(&l, place, log_noise), n_left);
        const mw_doubles classes = pick_classes(&l, n_left, pass->random);
        *(mw_doubles *)(pass->classes + place) = classes;
        for (size_t t = 0; t < l.n_classes; t++) {
            const mw_doubles is_member = indicate(classes, t);
            l.of[t].n_pending += is_member;
            for (size_t a = 0; a < l.p; a++)
                l.of[t].pending[a] += is_member * l.data[a];
        }
    }
    settle_pending(&l);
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

double MW_KERNEL(mw_draw_partworths)(const mw_pass *pass)
{
    lanes l;
    begin_lanes(pass, &l);
    mw_doubles squares = {0};
    for (size_t place = 0; place < l.panel->count; place += LANES) {
        const mw_doubles classes = load(pass->classes + place);
        whiten(&l, place);
        MW_KERNEL(mw_fill_with_normals)(pass->random, (double *)l.vector, l.p * LANES);
        for (size_t t = 0; t < l.n_classes; t++) {
            l.of[t].weight = indicate(classes, t);
            for (size_t a = 0; a < l.p; a++)
                l.of[t].whitened[a] += l.vector[a];
        }
        mix_coefficients(&l);
        for (size_t t = 0; t < l.n_classes; t++)
            add_scatter(&l, t);
        squares += residual_squares(&l, place);
    }
    store_sums(&l, pass->sums);
    return fmax(mw_sum_lanes(squares, LANES), 0);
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
        mix_coefficients(&l);
        for (size_t t = 0; t < l.n_classes; t++)
            *(mw_doubles *)(mw_row(totals->memberships, t) + place) += l.of[t].weight;
        for (size_t a = 0; a < l.p; a++)
            *(mw_doubles *)(mw_row(totals->coefficients, a) + place) += l.coefficients[a];
    }
}
