/* The model in plain words. */
#include "core/result.h"
#include "methods/multiway/components/modes.h"
#include "methods/multiway/hiclas/output.h"

#include <string.h>

enum { ROWS_NAMED = 3, COLUMNS_NAMED = 8, RULES_PER_MODE = 10 };

mw_status mw_hc_pattern_text(mw_run *run, hc_pattern pattern, const char **text)
{
    char *end;
    *text = "none";
    if (!pattern)
        return MW_OK;
    MW_NEW_UNSET(run, end, strlen("64+") * (size_t)mw_count_bits(pattern));
    *text = end;
    /* There may be thousands of classes, for which printf is slow. */
    for (; pattern; pattern &= pattern - 1) {
        const int number = mw_lowest_bit(pattern) + 1;
        if (number >= 10)
            *end++ = (char)('0' + number / 10);
        *end++ = (char)('0' + number % 10);
        *end++ = '+';
    }
    end[-1] = '\0';
    return MW_OK;
}

static mw_status name_elements(mw_run *run, const mw_mode *mode, const int32_t *elements,
                               size_t count, size_t most, const char **text)
{
    const char **names;
    *text = "nothing";
    if (count == 0)
        return MW_OK;
    MW_NEW_UNSET(run, names, MW_MIN(count, most));
    for (size_t k = 0; k < MW_MIN(count, most); k++)
        names[k] = mode->labels.text[elements[k]];
    return mw_list_in_words(run, (mw_labels){count, names}, most, text);
}

mw_status mw_hc_name_class(mw_run *run, const hc_solution *s, int mode, int32_t class, size_t most,
                           const char **text)
{
    const hc_hierarchy *h = &s->hierarchies[mode];
    return name_elements(run, &s->modes[mode], h->members + h->first[class],
                         hc_class_size(h, class), most, text);
}

static mw_status name_bundle(mw_run *run, const hc_solution *s, int mode, int bundle,
                             const char **text)
{
    const hc_shape *shape = &s->problem.shape;
    int32_t *members;
    size_t count = 0;
    MW_NEW_UNSET(run, members, shape->extent[mode]);
    for (size_t position = 0; position < shape->extent[mode]; position++) {
        members[count] = (int32_t)mw_level_written_at(&s->modes[mode], position);
        count +=
            (s->work.model.patterns[mode][members[count]] ^ hc_flip(shape, mode)) >> bundle & 1U;
    }
    MW_TRY(name_elements(run, &s->modes[mode], members, count, mode ? COLUMNS_NAMED : ROWS_NAMED,
                         text));
    mw_release(run, members);
    return MW_OK;
}

bool mw_hc_term_is_used(const hc_solution *s, size_t term)
{
    const hc_shape *shape = &s->problem.shape;
    bool is_used = s->work.model.core[term] > 0.0;
    for (int n = 0; is_used && n < shape->n_modes; n++) {
        hc_pattern had = 0;
        for (size_t k = 0; k < s->hierarchies[n].n_classes; k++)
            had |= s->hierarchies[n].pattern[k];
        is_used = had >> shape->terms[term].bundle[n] & 1U;
    }
    return is_used;
}

/* The term's elements in all modes but `subject`. */
static mw_status name_objects(mw_run *run, const hc_solution *s, const hc_term *term, int subject,
                              const char **text)
{
    const int n_modes = s->problem.shape.n_modes;
    *text = "";
    for (int n = 0; n < n_modes; n++) {
        const char *members;
        if (n == subject)
            continue;
        MW_TRY(name_bundle(run, s, n, term->bundle[n], &members));
        if (n_modes == 2)
            *text = members;
        else
            MW_TRY(mw_format(run, text, "%s%s%s (%s)", *text, **text ? " with " : "",
                             s->modes[n].name, members));
    }
    return MW_OK;
}

static mw_status word_link(mw_run *run, const hc_solution *s, size_t t, const char **text)
{
    const hc_shape *shape = &s->problem.shape;
    const hc_term *term = &shape->terms[t];
    const int subject = shape->slices == 0;
    const char *subjects, *objects, *name;
    MW_TRY(name_bundle(run, s, subject, term->bundle[subject], &subjects));
    MW_TRY(name_objects(run, s, term, subject, &objects));
    MW_TRY(mw_format(run, &name, "Bundle %d of %s (%s)", term->bundle[subject] + 1,
                     s->modes[subject].name, subjects));
    if (shape->spec.conjunctive)
        return mw_format(run, text, "%s is needed for a 1 on %s.", name, objects);
    if (s->problem.data[0].bits)
        return mw_format(run, text, "%s has %s.", name, objects);
    return mw_format(run, text, "%s %s %.4g on %s.", name,
                     s->problem.sum ? "adds" : "scores at least", s->work.model.core[t], objects);
}

/* How much a relation says: nothing if a class has no bundle, since it then always holds. */
static double interest_of(const hc_solution *s, int mode, size_t r)
{
    const hc_hierarchy *h = &s->hierarchies[mode];
    const hc_relation relation = h->relations[r];
    if (!h->pattern[relation.lower] || !h->pattern[relation.upper])
        return 0.0;
    const double n_pairs =
        (double)(hc_class_size(h, relation.lower) * hc_class_size(h, relation.upper));
    return n_pairs * (s->support.core ? pow(s->support.relations[mode][r], 4) : 1.0);
}

static mw_status word_relation(mw_run *run, const hc_solution *s, int mode, hc_relation relation,
                               const char **text)
{
    const char *lower, *upper;
    MW_TRY(mw_hc_name_class(run, s, mode, relation.lower, ROWS_NAMED, &lower));
    MW_TRY(mw_hc_name_class(run, s, mode, relation.upper, ROWS_NAMED, &upper));
    if (!s->problem.data[0].bits)
        return mw_format(run, text, "The scores of %s are never above those of %s.", lower, upper);
    if (mode == 0 || s->problem.shape.n_modes > 2)
        return mw_format(run, text, "Whatever holds for %s also holds for %s.", lower, upper);
    return mw_format(run, text, "If %s%s, then %s.",
                     hc_class_size(&s->hierarchies[mode], relation.lower) > 1 ? "any of " : "",
                     lower, upper);
}

typedef struct rule_list {
    size_t count;
    const char **text;
    int32_t *about; /* a mode, or the number of modes for a link */
    double *support;
} rule_list;

static mw_status add_relations(mw_run *run, const hc_solution *s, int mode, rule_list *rules)
{
    const hc_hierarchy *h = &s->hierarchies[mode];
    double *interest;
    MW_NEW(run, interest, h->n_relations + 1);
    for (size_t r = 0; r < h->n_relations; r++)
        interest[r] = interest_of(s, mode, r);
    for (int k = 0; k < RULES_PER_MODE; k++) {
        size_t best = 0;
        for (size_t r = 0; r < h->n_relations; r++)
            best = interest[r] > interest[best] ? r : best;
        if (interest[best] == 0.0)
            break;
        interest[best] = 0.0;
        rules->about[rules->count] = mode;
        rules->support[rules->count] = s->support.core ? s->support.relations[mode][best] : NAN;
        MW_TRY(word_relation(run, s, mode, h->relations[best], &rules->text[rules->count++]));
    }
    return MW_OK;
}

mw_status mw_hc_write_rules(mw_run *run, const hc_solution *s, hc_sentences *sentences)
{
    const hc_shape *shape = &s->problem.shape;
    const size_t most = shape->n_terms + RULES_PER_MODE * (size_t)shape->n_modes;
    const char *topics[MW_MAX_MODES + 1];
    rule_list rules = {0};
    MW_NEW(run, rules.text, most);
    MW_NEW(run, rules.about, most);
    MW_NEW(run, rules.support, most);
    topics[shape->n_modes] = "bundles";
    for (size_t t = 0; t < shape->n_terms; t++) {
        if (!mw_hc_term_is_used(s, t))
            continue;
        rules.about[rules.count] = shape->n_modes;
        rules.support[rules.count] = shape->core_kind == HC_FREE_CORE ? hc_term_support(s, t) : NAN;
        MW_TRY(word_link(run, s, t, &rules.text[rules.count++]));
    }
    sentences->n_links = rules.count;
    for (int n = shape->n_modes - 1; n >= 0; n--) {
        topics[n] = s->modes[n].name;
        MW_TRY(add_relations(run, s, n, &rules));
    }
    sentences->all = (mw_labels){rules.count, rules.text};
    MW_TRY(mw_begin_table(run, "rules", rules.count));
    MW_TRY(mw_add_text_column(run, "about", rules.about,
                              (mw_labels){(size_t)shape->n_modes + 1, topics}));
    MW_TRY(mw_add_text_column(run, "rule", NULL, sentences->all));
    return s->support.core ? mw_add_column_with_gaps(run, "support", rules.support, 1) : MW_OK;
}
