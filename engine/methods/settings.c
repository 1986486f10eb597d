/* Values are kept as checked text, which is also how a run stores them. */
#include "engine/methods/settings.h"

#include "engine/base/error.h"
#include "engine/losses/losses.h"
#include "engine/methods/recipe.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Kernels count a tensor's elements in an int. */
#define MAX_TENSOR_ELEMENTS ((double)G_MAXINT32)

struct VsSettings {
    const VsMethod *method;
    const char *preset;
    GHashTable *texts; /* VsSetting to text */
};

static VsSettings *empty_settings(const VsMethod *method, const char *preset)
{
    VsSettings *settings = g_new(VsSettings, 1);

    *settings = (VsSettings){method, preset, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return settings;
}

static void put(VsSettings *settings, const VsSetting *setting, const char *text)
{
    g_hash_table_insert(settings->texts, (gpointer)setting, g_strdup(text));
}

static gboolean refuse_method(const char *name, GError **error)
{
    gsize count;
    const VsMethod *methods = vs_method_table(&count);
    g_autoptr(GString) names = g_string_new(methods[0].name);

    for (gsize i = 1; i < count; i++)
        g_string_append_printf(names, ", %s", methods[i].name);
    return vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown method “%s”: choose one of %s"),
                   name, names->str);
}

VsSettings *vs_settings_new(const char *method, const char *preset, GError **error)
{
    gsize count;
    const VsMethod *chosen = method ? vs_method_find(method) : vs_method_table(&count);
    const VsSetting *table = vs_setting_table(&count);
    const gboolean quick = g_str_equal(preset, "quick");

    if (!chosen) {
        refuse_method(method, error);
        return NULL;
    }
    if (!quick && !g_str_equal(preset, "paper")) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown preset “%s”: choose quick or paper"),
                preset);
        return NULL;
    }

    VsSettings *settings = empty_settings(chosen, quick ? "quick" : "paper");

    for (gsize i = 0; i < count; i++)
        put(settings, &table[i], quick && table[i].quick ? table[i].quick : table[i].paper);
    for (const char *const *pair = chosen->defaults; *pair; pair += 2)
        put(settings, vs_setting_find(pair[0]), pair[1]);
    return settings;
}

VsSettings *vs_settings_copy(const VsSettings *settings)
{
    VsSettings *copy = empty_settings(settings->method, settings->preset);
    gsize count;
    const VsSetting *table = vs_setting_table(&count);

    for (gsize i = 0; i < count; i++)
        put(copy, &table[i], g_hash_table_lookup(settings->texts, &table[i]));
    return copy;
}

void vs_settings_free(VsSettings *settings)
{
    g_hash_table_unref(settings->texts);
    g_free(settings);
}

const char *vs_settings_method(const VsSettings *settings)
{
    return settings->method->name;
}

const char *vs_settings_preset(const VsSettings *settings)
{
    return settings->preset;
}

/* Each reader returns the text to keep, or NULL if `text` is not a value of the setting. */

static char *read_number(const VsSetting *setting, const char *text, gboolean whole)
{
    char *end;
    const double value = g_ascii_strtod(text, &end);
    char printed[G_ASCII_DTOSTR_BUF_SIZE];

    if (end == text || *end || !(value >= setting->minimum && value <= setting->maximum) ||
        (whole && value != floor(value)))
        return NULL;
    return g_strdup(g_ascii_formatd(printed, sizeof printed, "%.15g", value + 0.0));
}

static char *read_size(const VsSetting *setting, const char *text)
{
    VsSize size;

    if (!vs_size_parse(text, &size, NULL) || MIN(size.width, size.height) < setting->minimum ||
        MAX(size.width, size.height) > setting->maximum || size.width % VS_GENERATOR_SHRINKS ||
        size.height % VS_GENERATOR_SHRINKS)
        return NULL;
    return g_strdup_printf("%dx%d", size.width, size.height);
}

static char *read_list(const VsSetting *setting, const char *text)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    g_autoptr(GString) list = g_string_new(NULL);
    double previous = -INFINITY;

    for (char **item = items; *item; item++) {
        g_autofree char *number = read_number(setting, g_strstrip(*item), TRUE);

        if (!number || g_ascii_strtod(number, NULL) <= previous)
            return NULL;
        previous = g_ascii_strtod(number, NULL);
        g_string_append_printf(list, "%s%s", list->len ? "," : "", number);
    }
    return list->len ? g_strdup(list->str) : NULL;
}

static char *read_switch(const char *text)
{
    if (g_strv_contains((const char *[]){"true", "yes", "on", "1", NULL}, text))
        return g_strdup("true");
    if (g_strv_contains((const char *[]){"false", "no", "off", "0", NULL}, text))
        return g_strdup("false");
    return NULL;
}

static char *read_value(const VsSetting *setting, const char *text)
{
    switch (setting->type) {
    case VS_SETTING_INTEGER:
    case VS_SETTING_NUMBER:
        return read_number(setting, text, setting->type == VS_SETTING_INTEGER);
    case VS_SETTING_SWITCH:
        return read_switch(text);
    case VS_SETTING_CHOICE:
        return g_strv_contains(setting->choices, text) ? g_strdup(text) : NULL;
    case VS_SETTING_SIZE:
        return read_size(setting, text);
    default:
        return read_list(setting, text);
    }
}

static char *describe_values(const VsSetting *setting)
{
    char low[G_ASCII_DTOSTR_BUF_SIZE];
    char high[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(low, sizeof low, "%.15g", setting->minimum);
    g_ascii_formatd(high, sizeof high, "%.15g", setting->maximum);
    switch (setting->type) {
    case VS_SETTING_INTEGER:
        return g_strdup_printf(_("a whole number from %s to %s"), low, high);
    case VS_SETTING_NUMBER:
        return g_strdup_printf(_("a number from %s to %s, with a point for decimals"), low, high);
    case VS_SETTING_SWITCH:
        return g_strdup("true | false");
    case VS_SETTING_CHOICE:
        return g_strjoinv(" | ", (char **)setting->choices);
    case VS_SETTING_SIZE:
        return g_strdup_printf(_("WIDTHxHEIGHT, both multiples of 4 from %s to %s"), low, high);
    default:
        return g_strdup_printf(_("rising whole numbers from %s to %s, with commas between"), low,
                               high);
    }
}

gboolean vs_settings_set(VsSettings *settings, const char *name, const char *text, GError **error)
{
    const VsSetting *setting = vs_setting_find(name);

    if (!setting)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Unknown setting “%s”: the command “methods” lists them"), name);

    g_autofree char *tidy = g_strstrip(g_ascii_strdown(text, -1));
    g_autofree char *value = read_value(setting, tidy);

    if (!value) {
        g_autofree char *wanted = describe_values(setting);

        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s cannot be “%s”: it takes %s"), name,
                       text, wanted);
    }
    put(settings, setting, value);
    return TRUE;
}

gboolean vs_settings_check(const VsSettings *settings, GError **error)
{
    const VsSize size = vs_settings_size(settings, "size");
    const VsGenerator generator = vs_generator_of(settings);
    g_autoptr(GArray) taps = vs_settings_list(settings, "nce_layers");
    const int last_tap = g_array_index(taps, int, taps->len - 1);
    const int channels = MAX(MAX(2 * generator.layout.width, VS_BLOCK_ALIGNMENT * 2),
                             vs_settings_integer(settings, "discriminator_width"));

    if (last_tap >= generator.count)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("nce_layers names layer %d, but this generator’s last is %d"), last_tap,
                       generator.count - 1);
    if (g_str_equal(vs_settings_text(settings, "ssim_form"), "standard") &&
        MIN(size.width, size.height) < VS_SSIM_STANDARD_MIN_SIDE)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("ssim_form=standard needs a size with sides above 160"));
    if (vs_settings_number(settings, "batch") * size.width * size.height * channels >
        MAX_TENSOR_ELEMENTS)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("One layer would need more than 8 GB of memory: lower size, batch or the "
                         "networks’ width"));
    return TRUE;
}

const char *vs_settings_text(const VsSettings *settings, const char *name)
{
    const char *text = g_hash_table_lookup(settings->texts, vs_setting_find(name));

    g_assert(text);
    return text;
}

double vs_settings_number(const VsSettings *settings, const char *name)
{
    return g_ascii_strtod(vs_settings_text(settings, name), NULL);
}

int vs_settings_integer(const VsSettings *settings, const char *name)
{
    return (int)vs_settings_number(settings, name);
}

gboolean vs_settings_switch(const VsSettings *settings, const char *name)
{
    return g_str_equal(vs_settings_text(settings, name), "true");
}

VsSize vs_settings_size(const VsSettings *settings, const char *name)
{
    VsSize size = {0, 0};

    vs_size_parse(vs_settings_text(settings, name), &size, NULL);
    return size;
}

GArray *vs_settings_list(const VsSettings *settings, const char *name)
{
    g_auto(GStrv) items = g_strsplit(vs_settings_text(settings, name), ",", -1);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(int));

    for (char **item = items; *item; item++) {
        const int value = (int)g_ascii_strtoll(*item, NULL, 10);

        g_array_append_val(list, value);
    }
    return list;
}

double vs_rate_factor(const VsSettings *settings, int step)
{
    const int steps = vs_settings_integer(settings, "steps");
    const int falling = steps / 2;

    return CLAMP((double)(steps - step) / (falling + 1), 0.0, 1.0);
}
