#include "app/project/class-file.h"

#include "app/datasets/paths.h"
#include "app/project/class-balance.h"
#include "app/project/project-classes.h"
#include "app/project/project-datasets.h"
#include "app/project/table.h"
#include "app/project/text-file.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>

enum { LARGEST_FILE = 4 << 20, LONGEST_NAME = 200, LARGEST_VALUE = 0xffffff };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum {
    DOMAIN,
    FOLDER,
    VALUE,
    CLASS,
    NAME,
    COLOR,
    IGNORED,
    MATCH,
    SYNTHETIC,
    REAL,
    REMARK, /* is not read */
    COLUMN_COUNT,
} Column;

static const char *const *const headings[COLUMN_COUNT] = {
    [DOMAIN] = WORDS("domain"),
    [FOLDER] = WORDS("folder"),
    [VALUE] = WORDS("value", "id", "index"),
    [CLASS] = WORDS("class"),
    [NAME] = WORDS("name", "new name", "label"),
    [COLOR] = WORDS("color", "colour"),
    [IGNORED] = WORDS("ignored", "ignore"),
    [MATCH] = WORDS("match", "matches"),
    [SYNTHETIC] = WORDS("synthetic"),
    [REAL] = WORDS("real"),
    [REMARK] = WORDS("", "note", "notes", "comment", "share", "frames", "named"),
};

static gboolean find_column(const char *heading, Column *column, GError **error)
{
    g_autofree char *key = vs_class_key(heading);

    for (*column = 0; *column < COLUMN_COUNT; ++*column)
        if (g_strv_contains(headings[*column], key))
            return TRUE;
    return vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("“%s” is not a column. Choose from domain, folder, value, class, name, color, "
                     "ignored, match and note, or use synthetic and real"),
                   heading);
}

static gboolean parse_color(const char *text, int *color)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    const char *digits = text + (*text == '#');
    guint64 number = 0;

    if (strlen(digits) == 6 &&
        g_ascii_string_to_unsigned(digits, 16, 0, LARGEST_VALUE, &number, NULL)) {
        *color = (int)number;
        return TRUE;
    }
    if (g_strv_length(parts) != 3)
        return FALSE;
    *color = 0;
    for (GStrv part = parts; *part; part++) {
        if (!g_ascii_string_to_unsigned(g_strstrip(*part), 10, 0, 255, &number, NULL))
            return FALSE;
        *color = *color << 8 | (int)number;
    }
    return TRUE;
}

gboolean vs_class_value_parse(const char *text, int *value)
{
    char *end;
    double number = g_ascii_strtod(text, &end);

    if (*text == '#' || strchr(text, ','))
        return parse_color(text, value);
    if (end == text || *end || !(number >= 0 && number <= LARGEST_VALUE) || number != (int)number)
        return FALSE;
    *value = (int)number;
    return TRUE;
}

static char *value_text(const VsClassMember *member)
{
    return g_strdup_printf(member->dataset->color_masks ? "#%06x" : "%u", member->class->value);
}

char *vs_class_values_text(const VsDomainClass *class)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    GString *values = g_string_new(NULL);

    for (guint i = 0; i < class->members->len; i++) {
        const VsClassMember *member = vs_class_member(class, i);
        g_autofree char *value = value_text(member);

        if (g_hash_table_add(written, GUINT_TO_POINTER(member->class->value)))
            g_string_append_printf(values, "%s%s", i ? "+" : "", value);
    }
    return g_string_free_and_steal(values);
}

static gboolean parse_switch(const char *text, int *on)
{
    g_autofree char *word = vs_class_key(text);

    *on = g_strv_contains(WORDS("yes", "y", "true", "1", "x", "ignore", "ignored"), word);
    return *on || g_strv_contains(WORDS("no", "n", "false", "0", ""), word);
}

gboolean vs_class_name_is_fit(const char *name)
{
    g_autofree char *key = vs_class_key(name);

    for (const char *next = name; *next; next++)
        if (g_ascii_iscntrl(*next))
            return FALSE;
    return *key && g_utf8_strlen(name, -1) <= LONGEST_NAME;
}

/* An empty cell changes nothing, except that an empty match is automatic. */
static gboolean read_cell(VsClassRule *rule, Column column, const char *cell, GError **error)
{
    const char *wanted = NULL;

    if (column == MATCH || column == REAL)
        g_set_str(&rule->partner, cell);
    else if (!*cell || column == REMARK)
        return TRUE;
    else if (column == DOMAIN && !vs_domain_parse(cell, &rule->domain, NULL))
        wanted = _("synthetic or real");
    else if (column == VALUE && !vs_class_value_parse(cell, &rule->value))
        wanted = _("a class's value, such as 7 or #ff8000");
    else if (column == COLOR && !parse_color(cell, &rule->color))
        wanted = _("a colour, such as #ff8000");
    else if (column == IGNORED && !parse_switch(cell, &rule->ignored))
        wanted = _("yes or no");
    else if (column == NAME && !vs_class_name_is_fit(cell))
        wanted = _("a name of one short line");
    else if (column == NAME)
        g_set_str(&rule->name, cell);
    else if (column == FOLDER)
        g_set_str(&rule->folder, cell);
    else if (column == CLASS || column == SYNTHETIC)
        g_set_str(&rule->class, cell);
    if (column == SYNTHETIC)
        rule->domain = VS_SYNTHETIC;
    return !wanted ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("Row %u: “%s” is not %s"), rule->row, cell, wanted);
}

static gboolean is_skipped(GStrv row)
{
    if (g_ascii_strncasecmp(row[0], "sep=", 4) == 0)
        return TRUE;
    while (*row && !**row)
        row++;
    return !*row;
}

/* Beside a value, the column "class" can only be meant as a name. */
static void settle_name(VsClassRule *rule)
{
    if (rule->value >= 0 && !rule->name && rule->class && vs_class_name_is_fit(rule->class))
        rule->name = g_steal_pointer(&rule->class);
}

static gboolean read_row(GArray *rules, guint number, GStrv heading, GStrv row, GError **error)
{
    VsClassRule *rule = vs_class_rules_add(rules, VS_ANY_DOMAIN);
    guint columns = g_strv_length(heading), cells = g_strv_length(row);

    rule->row = number;
    for (guint i = 0; i < MAX(columns, cells); i++) {
        Column column;

        if (i >= columns && *row[i])
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("Row %u has more cells than there are columns. Put quotation marks "
                             "around a cell that has a comma"),
                           number);
        if (i < columns && (!find_column(heading[i], &column, error) ||
                            !read_cell(rule, column, i < cells ? row[i] : "", error)))
            return FALSE;
    }
    settle_name(rule);
    return TRUE;
}

static gboolean read_table(const char *text, GArray *rules, GError **error)
{
    /* A line that begins with # is a remark, unless that is a colour. */
    g_autoptr(GRegex) remarks =
        g_regex_new("^#(?![0-9a-f]{6}\\b).*$", G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(remarks, text, -1, 0, "", 0, NULL);
    /* Such as "1 liver" and "1: liver". */
    g_autoptr(GRegex) typed =
        g_regex_new("^ *(\\d+)(?: *[:=] *| +)([^\\s,;][^,;\\t\\n]*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *table = g_regex_replace(typed, bare, -1, 0, "\\1,\\2", 0, NULL);
    g_autoptr(GPtrArray) rows = vs_table_parse(table, error);
    const char *const *without_heading = WORDS("value", "name", "color");
    GStrv heading = NULL;
    int value;

    for (guint i = 0; rows && i < rows->len; i++) {
        GStrv row = rows->pdata[i];

        if (is_skipped(row))
            continue;
        if (!heading)
            heading = vs_class_value_parse(row[0], &value) ? (GStrv)without_heading : row;
        if (heading == (GStrv)without_heading && row[1] && vs_class_value_parse(row[1], &value))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("Row %u has two values and no name. For matches, begin the file with "
                             "the line synthetic,real"),
                           i + 1);
        if (heading != row && !read_row(rules, i + 1, heading, row, error))
            return FALSE;
    }
    return rows != NULL;
}

static char *cell_of(JsonNode *node)
{
    if (JSON_NODE_HOLDS_NULL(node))
        return g_strdup("");
    return g_strstrip(json_node_get_value_type(node) == G_TYPE_STRING
                          ? g_utf8_make_valid(json_node_get_string(node), -1)
                          : json_to_string(node, FALSE));
}

/* Names by value, or values by name. */
static gboolean read_map(GArray *rules, JsonObject *map, GError **error)
{
    g_autoptr(GList) keys = json_object_get_members(map);

    for (const GList *key = keys; key; key = key->next) {
        g_autofree char *cell = cell_of(json_object_get_member(map, key->data));
        int value;
        const char *const *heading = vs_class_value_parse(key->data, &value)
                                         ? WORDS("value", "name")
                                         : WORDS("name", "value");

        if (!read_row(rules, rules->len + 1, (GStrv)heading, (GStrv)WORDS(key->data, cell), error))
            return FALSE;
    }
    return TRUE;
}

/* Whether all its members are texts or numbers. */
static gboolean is_map(JsonNode *node)
{
    g_autoptr(GList) members = node && JSON_NODE_HOLDS_OBJECT(node)
                                   ? json_object_get_values(json_node_get_object(node))
                                   : NULL;

    for (const GList *member = members; member; member = member->next)
        if (!JSON_NODE_HOLDS_VALUE(member->data))
            return FALSE;
    return members != NULL;
}

static gboolean read_entry(GArray *rules, JsonObject *entry, GError **error)
{
    g_autoptr(GList) keys = json_object_get_members(entry);
    g_autoptr(GStrvBuilder) heading = g_strv_builder_new();
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();

    for (const GList *key = keys; key; key = key->next) {
        g_autofree char *cell = cell_of(json_object_get_member(entry, key->data));

        g_strv_builder_add(heading, key->data);
        g_strv_builder_add(row, cell);
    }

    g_auto(GStrv) names = g_strv_builder_end(heading);
    g_auto(GStrv) cells = g_strv_builder_end(row);

    return read_row(rules, rules->len + 1, names, cells, error);
}

static gboolean read_json(const char *text, GArray *rules, GError **error)
{
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    JsonNode *list = root && JSON_NODE_HOLDS_OBJECT(root)
                         ? json_object_get_member(json_node_get_object(root), "classes")
                         : root;
    gboolean fits = list && JSON_NODE_HOLDS_ARRAY(list);

    if (!list && is_map(root))
        return read_map(rules, json_node_get_object(root), error);
    for (guint i = 0; fits && i < json_array_get_length(json_node_get_array(list)); i++) {
        JsonNode *entry = json_array_get_element(json_node_get_array(list), i);

        fits = JSON_NODE_HOLDS_OBJECT(entry);
        if (fits && !read_entry(rules, json_node_get_object(entry), error))
            return FALSE;
    }
    return fits || vs_fail(error, VS_ERROR_BAD_INPUT, _("It is not JSON of the form %s"),
                           "{\"classes\": [{\"value\": 1, \"name\": \"liver\"}]}");
}

GArray *vs_class_file_read(const char *path, GError **error)
{
    g_autofree char *text = vs_text_file_read(path, LARGEST_FILE, error);
    g_autoptr(GArray) rules = vs_class_rules_new();

    if (!text)
        return NULL;

    char first = text[strspn(text, " \t\n")];

    if ((first == '{' || first == '[' ? read_json : read_table)(text, rules, error) &&
        (rules->len > 0 || vs_fail(error, VS_ERROR_BAD_INPUT, _("It lists no class"))))
        return g_steal_pointer(&rules);
    vs_file_blame(path, error);
    return NULL;
}

/* Whether its value means nothing else in any dataset of the domain. */
static gboolean is_told_by_value(const VsDomainContent *content, const VsDomainClass *class,
                                 guint32 value)
{
    for (guint i = 0; i < content->classes->len; i++) {
        const VsDomainClass *other = content->classes->pdata[i];

        for (guint j = 0; other != class && j < other->members->len; j++)
            if (vs_class_member(other, j)->class->value == value)
                return FALSE;
    }
    return TRUE;
}

static const char *short_name(const VsDomainContent *content, const VsDataset *dataset)
{
    const char *name = vs_path_name(dataset->folder);

    for (guint i = 0; i < content->datasets->len; i++) {
        const VsDataset *other = content->datasets->pdata[i];

        if (other != dataset && vs_dataset_is_called(other, name))
            return vs_file_label(dataset->folder);
    }
    return vs_file_label(name);
}

static char *remark_on(const VsDomainClass *class, VsDomainKind domain)
{
    g_autofree char *others = vs_match_names(class->match, !domain);

    if (class->class.ignored)
        return g_strdup("");
    return g_strdup_printf(
        *others ? _("%.1f%% of the pixels; %s: %s") : _("%.1f%% of the pixels; %s%s"),
        100 * class->class.share, vs_match_reason_text(class->match->reason), others);
}

static void write_class(GString *table, const VsDomainContent *content, VsDomainKind domain,
                        const VsDomainClass *class)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autofree char *remark = remark_on(class, domain);

    for (guint i = 0; i < class->members->len; i++) {
        const VsClassMember *member = vs_class_member(class, i);
        gboolean for_all = is_told_by_value(content, class, member->class->value);
        g_autofree char *value = value_text(member);
        g_autofree char *color = g_strdup_printf("#%06x", member->class->color);
        const char *partner = member->partner ? member->partner : "";

        if (for_all && !g_hash_table_add(written, GUINT_TO_POINTER(member->class->value)))
            continue;
        vs_table_append(table,
                        WORDS(vs_domain_name(domain),
                              for_all ? "" : short_name(content, member->dataset), value,
                              member->class->name, color, member->class->ignored ? "yes" : "no",
                              member->partner && !*partner ? "none" : partner, remark));
    }
}

gboolean vs_class_file_write(const VsProjectSnapshot *snapshot, const char *path, GError **error)
{
    /* Spreadsheets need the mark to read UTF-8. */
    g_autoptr(GString) table = g_string_new("\xef\xbb\xbf");

    vs_table_append(
        table, WORDS("domain", "folder", "value", "name", "color", "ignored", "match", "note"));
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const VsDomainContent *content = &snapshot->domains[domain];

        for (guint i = 0; i < content->classes->len; i++)
            write_class(table, content, domain, content->classes->pdata[i]);
    }
    return vs_file_write(path, table->str, table->len, error);
}
