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
    guint terms; /* a bit for each of their table that is added or built in */
    char *name;
    const char *preset;
    GHashTable *texts; /* VsSetting to text, for those that are used */
};

static VsSettings *empty_settings(const VsMethod *method, const char *preset)
{
    VsSettings *settings = g_new(VsSettings, 1);

    *settings = (VsSettings){.method = method,
                             .preset = preset,
                             .texts = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return settings;
}

static void put(VsSettings *settings, const VsSetting *setting, const char *text)
{
    g_hash_table_insert(settings->texts, (gpointer)setting, g_strdup(text));
}

static void put_preset(VsSettings *settings, const VsSetting *setting)
{
    const gboolean quick = g_str_equal(settings->preset, "quick");

    put(settings, setting, quick && setting->quick ? setting->quick : setting->paper);
}

static void put_defaults(VsSettings *settings, const char *const *pairs)
{
    for (; pairs && *pairs; pairs += 2)
        put(settings, vs_setting_find(pairs[0]), pairs[1]);
}

static void take_up(VsSettings *settings, const VsMethodPart *part)
{
    for (const char *const *name = part->uses; *name; name++) {
        if (!vs_settings_uses(settings, *name))
            put_preset(settings, vs_setting_find(*name));
    }
    put_defaults(settings, part->defaults);
}

/* Takes up the terms that are among `names`, and returns their names, each after a plus. */
static char *take_up_terms(VsSettings *settings, const char *const *names)
{
    gsize count;
    const VsTerm *terms = vs_term_table(&count);
    GString *taken = g_string_new(NULL);
    const char *built_in = NULL;

    for (gsize i = 0; i < count; i++) {
        const gboolean comes_along = g_strcmp0(built_in, terms[i].about.name) == 0;

        if (!comes_along && !g_strv_contains(names, terms[i].about.name))
            continue;
        settings->terms |= 1U << i;
        take_up(settings, &terms[i].about);
        built_in = terms[i].built_in_term;
        if (!comes_along)
            g_string_append_printf(taken, "+%s", terms[i].about.name);
    }
    return g_string_free(taken, FALSE);
}

static gboolean check_method(const char *name, GError **error)
{
    gsize count;
    const VsMethod *methods = vs_method_table(&count);
    g_autoptr(GString) names = g_string_new(methods[0].about.name);

    for (gsize i = 1; i < count; i++)
        g_string_append_printf(names, ", %s", methods[i].about.name);
    return vs_method_find(name) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown method “%s”: choose one of %s"),
                   name, names->str);
}

static gboolean check_term(const char *name, GError **error)
{
    gsize count;
    const VsTerm *terms = vs_term_table(&count);
    g_autoptr(GString) names = g_string_new(NULL);

    for (gsize i = 0; i < count; i++) {
        if (g_str_equal(terms[i].about.name, name))
            return TRUE;
        g_string_append_printf(names, "%s+%s", i > 0 ? ", " : "", terms[i].about.name);
    }
    return vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown term “+%s”: choose among %s"), name,
                   names->str);
}

/* A method's name, and then those of its terms. */
static GStrv split_method(const char *text, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) names = g_strsplit(lower, "+", -1);
    gboolean known = check_method(names[0] ? g_strstrip(names[0]) : "", error);

    for (guint i = 1; known && names[i]; i++)
        known = check_term(g_strstrip(names[i]), error);
    return known ? g_steal_pointer(&names) : NULL;
}

VsSettings *vs_settings_new(const char *method, const char *preset, GError **error)
{
    gsize count;
    g_auto(GStrv) names =
        split_method(method ? method : vs_method_table(&count)->about.name, error);
    const VsSetting *table = vs_setting_table(&count);
    const gboolean quick = g_str_equal(preset, "quick");

    if (!names)
        return NULL;
    if (!quick && !g_str_equal(preset, "paper")) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown preset “%s”: choose quick or paper"),
                preset);
        return NULL;
    }

    const VsMethod *base = vs_method_find(names[0]);
    VsSettings *settings = empty_settings(base, quick ? "quick" : "paper");

    for (gsize i = 0; i < count; i++) {
        if (!table[i].optional)
            put_preset(settings, &table[i]);
    }
    /* Later defaults win: CUT turns its built-in term off, and cut+ss turns it on again. */
    g_free(take_up_terms(settings, (const char *[]){base->built_in_term, NULL}));
    take_up(settings, &base->about);
    put_defaults(settings, quick ? base->quick : base->paper);

    g_autofree char *added = take_up_terms(settings, (const char *const *)names + 1);

    settings->name = g_strconcat(base->about.name, added, NULL);
    return settings;
}

VsSettings *vs_settings_copy(const VsSettings *settings)
{
    VsSettings *copy = empty_settings(settings->method, settings->preset);
    GHashTableIter each;
    gpointer setting;
    gpointer text;

    copy->terms = settings->terms;
    copy->name = g_strdup(settings->name);
    g_hash_table_iter_init(&each, settings->texts);
    while (g_hash_table_iter_next(&each, &setting, &text))
        put(copy, setting, text);
    return copy;
}

void vs_settings_free(VsSettings *settings)
{
    g_hash_table_unref(settings->texts);
    g_free(settings->name);
    g_free(settings);
}

const char *vs_settings_method(const VsSettings *settings)
{
    return settings->name;
}

char *vs_settings_method_title(const VsSettings *settings)
{
    g_auto(GStrv) names = g_strsplit(settings->name, "+", -1);
    GString *title = g_string_new(settings->method->about.title);
    const char *network = vs_settings_feature_network(settings);
    gsize count;
    const VsTerm *terms = vs_term_table(&count);

    for (gsize i = 0; i < count; i++) {
        if (g_strv_contains((const char *const *)names + 1, terms[i].about.name))
            g_string_append_printf(title, " + %s", terms[i].about.title);
    }
    if (network)
        g_string_append_printf(title, _(" (features of %s)"), network);
    return g_string_free(title, FALSE);
}

const VsMethod *vs_settings_base_method(const VsSettings *settings)
{
    return settings->method;
}

gboolean vs_settings_has_term(const VsSettings *settings, const VsTerm *term)
{
    gsize count;

    return (settings->terms & (1U << (term - vs_term_table(&count)))) != 0;
}

gboolean vs_settings_uses(const VsSettings *settings, const char *name)
{
    return g_hash_table_contains(settings->texts, vs_setting_find(name));
}

const char *vs_settings_feature_network(const VsSettings *settings)
{
    return g_hash_table_lookup(settings->texts, vs_setting_find("feature_network"));
}

gboolean vs_settings_to_virtual(const VsSettings *settings)
{
    return g_str_equal(vs_settings_text(settings, "direction"), "to-virtual");
}

gboolean vs_settings_need_clean_frames(const VsSettings *settings)
{
    return vs_settings_uses(settings, "stages") &&
           !g_str_equal(vs_settings_text(settings, "stages"), "global");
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

static char *read_or_refuse(const char *name, const char *text, GError **error)
{
    const VsSetting *setting = vs_setting_find(name);

    if (!setting) {
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("Unknown setting “%s”: the command “methods” lists them"), name);
        return NULL;
    }

    g_autofree char *tidy = g_strstrip(g_ascii_strdown(text, -1));
    g_autofree char *wanted = describe_values(setting);
    char *value = read_value(setting, tidy);

    if (!value)
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s cannot be “%s”: it takes %s"), name, text,
                wanted);
    return value;
}

gboolean vs_setting_check(const char *name, const char *text, GError **error)
{
    g_autofree char *value = read_or_refuse(name, text, error);

    return value != NULL;
}

gboolean vs_settings_set(VsSettings *settings, const char *name, const char *text, GError **error)
{
    g_autofree char *value = read_or_refuse(name, text, error);

    if (!value)
        return FALSE;
    if (!vs_settings_uses(settings, name)) {
        g_autofree char *users = vs_setting_users(name);

        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("The method %s does not use %s, which is for %s"), settings->name, name,
                       users);
    }
    put(settings, vs_setting_find(name), value);
    return TRUE;
}

static gboolean check_taps(const VsSettings *settings, GError **error)
{
    const VsGenerator generator = vs_generator_of(settings);
    g_autoptr(GArray) taps = vs_settings_list(settings, "nce_layers");
    const int last_tap = g_array_index(taps, int, taps->len - 1);

    return last_tap < generator.count ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("nce_layers names layer %d, but this generator’s last is %d"), last_tap,
                   generator.count - 1);
}

static double number_if_used(const VsSettings *settings, const char *name)
{
    return vs_settings_uses(settings, name) ? vs_settings_number(settings, name) : 0.0;
}

/* Of the largest tensor, for each pixel of the training size. */
static double elements_per_pixel(const VsSettings *settings)
{
    const double channels[] = {
        VS_BLOCK_ALIGNMENT * 2,
        2.0 * vs_settings_number(settings, "generator_width"),
        vs_settings_number(settings, "discriminator_width"),
        number_if_used(settings, "sim_patches") / 16.0,
        /* NEGCUT embeds whole maps, with their padding. */
        vs_settings_uses(settings, "lambda_diversity") ? 1.1 * number_if_used(settings, "nce_width")
                                                       : 0.0,
    };
    double most = 4.0 * number_if_used(settings, "pool_size");

    for (gsize i = 0; i < G_N_ELEMENTS(channels); i++)
        most = MAX(most, channels[i] * vs_settings_number(settings, "batch"));
    return most;
}

static gboolean check_direction(const VsSettings *settings, GError **error)
{
    if (!vs_settings_to_virtual(settings))
        return !vs_settings_uses(settings, "stages") ||
               vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("%s translates only in the direction to-virtual"), settings->name);
    return !vs_settings_uses(settings, "lambda_mask") ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("+mask holds the renders’ labels, so it is only for the direction to-real"));
}

gboolean vs_settings_check(const VsSettings *settings, GError **error)
{
    const VsSize size = vs_settings_size(settings, "size");

    if (!check_direction(settings, error))
        return FALSE;
    if (vs_settings_uses(settings, "nce_layers") && !check_taps(settings, error))
        return FALSE;
    if (vs_settings_uses(settings, "ssim_form") &&
        g_str_equal(vs_settings_text(settings, "ssim_form"), "standard") &&
        MIN(size.width, size.height) < VS_SSIM_STANDARD_MIN_SIDE)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("ssim_form=standard needs a size with sides above 160"));
    if (elements_per_pixel(settings) * size.width * size.height > MAX_TENSOR_ELEMENTS)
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
    const int falling = steps / (settings->method->decays_late ? 4 : 2);

    return CLAMP((double)(steps - step) / (falling + 1), 0.0, 1.0);
}
