#include "app/evaluate/report-json.h"

#include "app/datasets/text.h"
#include "app/project/document.h"

#include <math.h>

#define BASE64_DIGITS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/="

JsonNode *vs_json_number_new(double value)
{
    return isfinite(value) ? json_node_init_double(json_node_alloc(), value)
                           : json_node_new(JSON_NODE_NULL);
}

void vs_json_put_texts(JsonObject *json, const char *key, char *const *texts, guint count)
{
    JsonArray *array = vs_json_add_array(json, key);

    for (guint i = 0; i < count; i++)
        json_array_add_string_element(array, texts[i]);
}

static void describe_row(const VsScoreRow *row, guint columns, JsonObject *json)
{
    json_object_set_string_member(json, "key", row->key);
    json_object_set_string_member(json, "subject", row->subject);
    json_object_set_string_member(json, "title", row->title);
    json_object_set_boolean_member(json, "lower_is_better", row->lower_is_better);
    json_object_set_boolean_member(json, "is_share", row->is_share);
    json_object_set_boolean_member(json, "is_neutral", row->is_neutral);
    json_object_set_boolean_member(json, "is_count", row->is_count);

    JsonArray *cells = vs_json_add_array(json, "cells");

    for (guint i = 0; i < columns; i++) {
        JsonObject *cell = vs_json_add_element(cells);

        json_object_set_member(cell, "value", vs_json_number_new(row->cells[i].value));
        json_object_set_member(cell, "low", vs_json_number_new(row->cells[i].low));
        json_object_set_member(cell, "high", vs_json_number_new(row->cells[i].high));
    }
}

static void describe_table(const VsScoreTable *table, JsonObject *json)
{
    json_object_set_string_member(json, "key", table->key);
    json_object_set_string_member(json, "title", table->title);
    json_object_set_string_member(json, "protocol", table->protocol);
    json_object_set_string_member(json, "missing", table->missing);
    json_object_set_string_member(json, "cause", table->cause);
    json_object_set_int_member(json, "frames", table->frames);
    json_object_set_int_member(json, "videos", table->videos);
    json_object_set_boolean_member(json, "is_detail", table->is_detail);

    JsonArray *columns = vs_json_add_array(json, "columns");
    JsonArray *rows = vs_json_add_array(json, "rows");

    for (guint i = 0; i < table->columns->len; i++) {
        const VsScoreColumn *column = table->columns->pdata[i];
        JsonObject *element = vs_json_add_element(columns);

        json_object_set_string_member(element, "kind", column->kind);
        json_object_set_string_member(element, "run", column->run);
        json_object_set_string_member(element, "title", column->title);
    }
    for (guint i = 0; i < table->rows->len; i++)
        describe_row(table->rows->pdata[i], table->columns->len, vs_json_add_element(rows));
}

void vs_report_describe_tables(const VsReport *report, JsonObject *json)
{
    json_object_set_string_member(json, "project", report->project);
    json_object_set_string_member(json, "date", report->date);
    vs_json_put_texts(json, "runs", (char *const *)report->runs->pdata, report->runs->len);
    vs_json_put_texts(json, "notes", (char *const *)report->notes->pdata, report->notes->len);

    JsonArray *tables = vs_json_add_array(json, "tables");

    for (guint i = 0; i < report->tables->len; i++)
        describe_table(report->tables->pdata[i], vs_json_add_element(tables));
}

void vs_report_describe(const VsReport *report, JsonObject *json)
{
    json_object_set_string_member(json, "split", report->split);
    json_object_set_string_member(json, "direction", report->to_virtual ? "to-virtual" : "to-real");
    json_object_set_string_member(json, "retrieval", report->retrieval);
    json_object_set_object_member(json, "options", json_object_ref(report->options));
    json_object_set_object_member(json, "sources", json_object_ref(report->sources));
    vs_report_describe_tables(report, json);
}

gboolean vs_report_write(const VsReport *report, const char *folder, const char *name,
                         GError **error)
{
    g_autoptr(JsonObject) document = vs_document_new("verisim-evaluation");

    vs_report_describe(report, document);

    JsonArray *legend = vs_json_add_array(document, "legend");
    JsonArray *examples = vs_json_add_array(document, "examples");

    for (guint i = 0; i < report->legend->len; i++) {
        const VsLegendEntry *entry = report->legend->pdata[i];
        JsonObject *json = vs_json_add_element(legend);

        json_object_set_string_member(json, "name", entry->name);
        json_object_set_int_member(json, "color", entry->color);
    }
    for (guint i = 0; i < report->examples->len; i++) {
        const VsExample *example = report->examples->pdata[i];
        JsonObject *json = vs_json_add_element(examples);

        json_object_set_string_member(json, "caption", example->caption);
        vs_json_put_texts(json, "pictures", example->pictures, g_strv_length(example->pictures));
    }
    return vs_document_write(document, folder, name, error);
}

gboolean vs_json_read_texts(JsonObject *json, const char *key, GPtrArray *texts)
{
    JsonNode *node = json ? json_object_get_member(json, key) : NULL;
    JsonArray *array = node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;

    for (guint i = 0; array && i < json_array_get_length(array); i++) {
        JsonNode *element = json_array_get_element(array, i);

        if (json_node_get_value_type(element) != G_TYPE_STRING)
            return FALSE;
        g_ptr_array_add(texts, json_node_dup_string(element));
    }
    return array != NULL;
}

static gboolean read_each(JsonObject *json, const char *key,
                          gboolean (*read_one)(JsonObject *, gpointer), gpointer into)
{
    g_autoptr(GPtrArray) objects = vs_json_objects(json, key);

    for (guint i = 0; objects && i < objects->len; i++) {
        if (!read_one(objects->pdata[i], into))
            return FALSE;
    }
    return objects != NULL;
}

static gboolean read_column(JsonObject *json, gpointer table)
{
    const char *kind = vs_json_text(json, "kind");
    const char *title = vs_json_text(json, "title");

    vs_score_table_add_column(table, kind, vs_json_text(json, "run"), title);
    return kind && title;
}

static gboolean read_row(JsonObject *json, gpointer data)
{
    VsScoreTable *table = data;
    g_autoptr(GPtrArray) cells = vs_json_objects(json, "cells");
    VsScoreRow *row =
        vs_score_table_add_row(table, vs_json_text(json, "key"), vs_json_text(json, "subject"),
                               vs_json_text(json, "title"));

    if (!row->key || !row->title || !cells || cells->len != table->columns->len ||
        g_ptr_array_find(cells, NULL, NULL))
        return FALSE;
    row->lower_is_better = vs_json_is_true(json, "lower_is_better");
    row->is_share = vs_json_is_true(json, "is_share");
    row->is_neutral = vs_json_is_true(json, "is_neutral");
    row->is_count = vs_json_is_true(json, "is_count");
    for (guint i = 0; i < cells->len; i++) {
        row->cells[i] =
            (VsEstimate){vs_node_number(json_object_get_member(cells->pdata[i], "value")),
                         vs_node_number(json_object_get_member(cells->pdata[i], "low")),
                         vs_node_number(json_object_get_member(cells->pdata[i], "high"))};
    }
    return TRUE;
}

static gboolean read_table(JsonObject *json, gpointer report)
{
    VsScoreTable *table =
        vs_report_add_table(report, vs_json_text(json, "key"), vs_json_text(json, "title"));

    table->protocol = g_strdup(vs_json_text(json, "protocol"));
    table->missing = g_strdup(vs_json_text(json, "missing"));
    table->cause = g_strdup(vs_json_text(json, "cause"));
    table->frames = (guint)vs_json_count(json, "frames");
    table->videos = (guint)vs_json_count(json, "videos");
    table->is_detail = vs_json_is_true(json, "is_detail");
    return table->key && table->title && (table->protocol || table->missing) &&
           read_each(json, "columns", read_column, table) &&
           read_each(json, "rows", read_row, table);
}

static gboolean read_legend_entry(JsonObject *json, gpointer report)
{
    const char *name = vs_json_text(json, "name");

    vs_report_add_legend(report, name, vs_json_count(json, "color") & 0xFFFFFF);
    return name != NULL;
}

static gboolean read_example(JsonObject *json, gpointer data)
{
    VsReport *report = data;
    const char *caption = vs_json_text(json, "caption");
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_null_terminated(0, g_free, TRUE);

    if (!caption || !vs_json_read_texts(json, "pictures", pictures) ||
        pictures->len != report->runs->len + 2)
        return FALSE;
    for (guint i = 0; i < pictures->len; i++) {
        const char *digits = pictures->pdata[i];

        if (digits[strspn(digits, BASE64_DIGITS)])
            return FALSE;
    }
    vs_report_add_example(report, caption, g_strdupv((GStrv)pictures->pdata));
    return TRUE;
}

VsReport *vs_report_read(const char *folder, const char *name, GError **error)
{
    g_autoptr(JsonObject) json = vs_document_read(folder, name, error);

    if (!json)
        return NULL;

    g_autoptr(VsReport) report = vs_report_new();
    JsonObject *options = vs_json_object(json, "options");
    JsonObject *sources = vs_json_object(json, "sources");

    report->project = g_strdup(vs_json_text(json, "project"));
    report->date = g_strdup(vs_json_text(json, "date"));
    report->split = g_strdup(vs_json_text(json, "split"));
    report->to_virtual = g_strcmp0(vs_json_text(json, "direction"), "to-virtual") == 0;
    report->retrieval = g_strdup(vs_json_text(json, "retrieval"));
    if (!report->project || !report->date || !report->split || !options || !sources ||
        !vs_json_read_texts(json, "runs", report->runs) || report->runs->len == 0 ||
        !vs_json_read_texts(json, "notes", report->notes) ||
        !read_each(json, "tables", read_table, report) ||
        !read_each(json, "legend", read_legend_entry, report) ||
        !read_each(json, "examples", read_example, report)) {
        vs_document_damaged(folder, name, error);
        return NULL;
    }
    report->options = json_object_ref(options);
    report->sources = json_object_ref(sources);
    return g_steal_pointer(&report);
}
