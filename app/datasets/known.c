#include "app/datasets/known.h"

#include "app/datasets/layouts-resource.h"

typedef struct {
    JsonNode *root;
    GPtrArray *layouts;
} Table;

static GRegex *compile(const char *pattern, const char *ending)
{
    g_autofree char *whole = g_strconcat(pattern, ending, NULL);

    return g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static VsKnownLayout *load_layout(JsonNode *entry)
{
    VsKnownLayout *layout = g_new(VsKnownLayout, 1);
    JsonNode *rules = vs_node_member(entry, "frames");
    const char *other = vs_node_text(entry, "other");

    *layout = (VsKnownLayout){entry, g_ptr_array_new(), other ? compile(other, "") : NULL};
    for (guint i = 0; i < vs_node_length(rules); i++) {
        VsKnownRule *rule = g_new(VsKnownRule, 1);
        JsonNode *own = vs_node_element(rules, i);

        *rule = (VsKnownRule){layout, own, compile(vs_node_text(own, "pattern"), "\\.\\w+$"), i};
        g_ptr_array_add(layout->rules, rule);
    }
    return layout;
}

static const Table *table(void)
{
    static Table loaded;
    static gsize once;

    if (g_once_init_enter(&once)) {
        g_autoptr(GBytes) bytes =
            g_resource_lookup_data(vs_layouts_get_resource(), "/org/verisim/layouts.json", 0, NULL);

        loaded = (Table){vs_span_parse(vs_span_of(bytes)), g_ptr_array_new()};

        JsonNode *entries = vs_node_member(loaded.root, "layouts");

        for (guint i = 0; i < vs_node_length(entries); i++)
            g_ptr_array_add(loaded.layouts, load_layout(vs_node_element(entries, i)));
        g_once_init_leave(&once, 1);
    }
    return &loaded;
}

const GPtrArray *vs_known_layouts(void)
{
    return table()->layouts;
}

static JsonNode *holder_of(const VsKnownRule *rule, const char *key)
{
    return vs_node_member(rule->entry, key) ? rule->entry : rule->layout->entry;
}

JsonNode *vs_known_node(const VsKnownRule *rule, const char *key)
{
    return vs_node_member(holder_of(rule, key), key);
}

const char *vs_known_text(const VsKnownRule *rule, const char *key)
{
    return vs_node_text(holder_of(rule, key), key);
}

gboolean vs_known_flag(const VsKnownRule *rule, const char *key)
{
    return vs_node_flag(holder_of(rule, key), key);
}

static gboolean is_between(JsonNode *match, const char *first, const char *second)
{
    JsonNode *pair = vs_node_member(match, "between");

    return !g_strcmp0(json_node_get_string(vs_node_element(pair, 0)), first) &&
           !g_strcmp0(json_node_get_string(vs_node_element(pair, 1)), second);
}

const char *vs_known_common_class(const char *known, const char *other_known, const VsClass *class)
{
    JsonNode *matches = vs_node_member(table()->root, "matches");

    for (guint i = 0; i < vs_node_length(matches); i++) {
        JsonNode *match = vs_node_element(matches, i), *names;
        JsonObjectIter iter;
        const char *common;

        if (!is_between(match, known, other_known) && !is_between(match, other_known, known))
            continue;
        json_object_iter_init_ordered(&iter,
                                      json_node_get_object(vs_node_member(match, "classes")));
        while (json_object_iter_next_ordered(&iter, &common, &names)) {
            g_autofree char *pattern = g_strdup_printf("^(%s)$", json_node_get_string(names));

            if (g_regex_match_simple(pattern, class->name, G_REGEX_CASELESS, 0))
                return common;
        }
    }
    return NULL;
}
