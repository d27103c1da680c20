#include "report/content.h"

#include <math.h>

#include "manyway/method.h"
#include "report/reduce.h"

static json_t *plain_value(const mw_value *value)
{
    if (value->text)
        return mw_report_text(value->text);
    if (value->kind == MW_VALUE_FLAG)
        return json_boolean(value->number != 0);
    if (value->kind == MW_VALUE_NONE || !isfinite(value->number))
        return json_null();
    return json_real(value->number);
}

/* Pairs, since a script's objects reorder and reserve some names. */
static json_t *pairs(mw_values values)
{
    json_t *array = json_array();
    for (size_t i = 0; i < values.count; i++) {
        const mw_value *value = &values.item[i];
        array = mw_report_append(
            array, json_pack("[oo]", mw_report_text(value->name), plain_value(value)));
    }
    return array;
}

static json_t *roles(const mw_result *result)
{
    enum { MOST_NAMED = 200 };
    json_t *array = json_array();
    for (size_t r = 0; r < result->n_roles; r++) {
        const mw_role *role = &result->roles[r];
        const size_t count = role->columns.count;
        const mw_labels named = {count < MOST_NAMED ? count : MOST_NAMED, role->columns.text};
        array = mw_report_append(array,
                                 json_pack("{ss sI so}", "name", role->name, "count",
                                           (json_int_t)count, "columns", mw_report_texts(named)));
    }
    return array;
}

static json_t *tables(const mw_result *result, size_t allowance)
{
    json_t *array = json_array();
    for (size_t t = 0; t < result->n_tables; t++)
        array = mw_report_append(array, mw_report_table(result, &result->tables[t], allowance));
    return array;
}

static json_t *drawn_parts(const mw_result *result, size_t allowance)
{
    json_t *array = json_array();
    for (size_t p = 0; p < result->n_parts; p++)
        if (mw_report_draws_part(result, result->parts[p].name))
            array = mw_report_append(array, mw_report_part(&result->parts[p], allowance));
    return array;
}

static json_t *views(const mw_result *result)
{
    json_t *array = json_array();
    for (size_t v = 0; v < result->n_views; v++) {
        const mw_view *view = &result->views[v];
        array = mw_report_append(
            array, json_pack("{ss so so so so so so}", "kind", view->kind, "title",
                             mw_report_text(view->title), "caption", mw_report_text(view->caption),
                             "tables", mw_report_texts(view->tables), "parts",
                             mw_report_texts(view->parts), "settings", pairs(view->settings),
                             "densities", mw_report_densities(result, view)));
    }
    return array;
}

static json_t *description(const mw_result *result)
{
    const mw_method unknown = {.title = result->method};
    const mw_method *found = mw_method_find(result->method);
    const mw_method *method = found ? found : &unknown;

    json_t *citations = json_array();
    for (const char *const *work = method->citations; work && *work; work++)
        citations = mw_report_append(citations, mw_report_text(*work));

    json_t *outputs = json_array();
    const mw_action *action = result->is_prediction ? &method->predict : &method->fit;
    for (const mw_output *output = action->outputs; output && output->name; output++)
        outputs = mw_report_append(outputs, json_pack("[ss?]", output->name, output->help));

    return json_pack("{ss ss ss? so so}", "name", result->method, "title", method->title,
                     "question", method->question, "citations", citations, "outputs", outputs);
}

json_t *mw_report_content(const mw_result *result, const char *command)
{
    const size_t allowance = mw_report_allowance(result);
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"method", description(result)},
        {"version", mw_report_text(result->version)},
        {"isPrediction", json_boolean(result->is_prediction)},
        {"command", mw_report_text(command)},
        {"options", pairs(result->options)},
        {"input", pairs(result->input)},
        {"statistics", pairs(result->statistics)},
        {"warnings", mw_report_texts(result->warnings)},
        {"findings", mw_report_texts(result->findings)},
        {"procedure", mw_report_texts(result->procedure)},
        {"roles", roles(result)},
        {"tables", tables(result, allowance)},
        {"parts", drawn_parts(result, allowance)},
        {"views", views(result)},
    };
    json_t *content = json_object();
    bool whole = true;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        whole &= json_object_set_new(content, members[i].name, members[i].value) == 0;
    if (whole)
        return content;
    json_decref(content);
    return NULL;
}
