#include "app/jobs/troubles.h"

#include "engine/metrics/look.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Each measure is trouble below the first, and sound above the second. docs/monitoring.md has what
 * sound runs reach. */
typedef struct {
    double trouble, sound;
} Limits;

static const Limits contrast_kept = {0.2, 0.3};
static const Limits variety_kept = {0.3, 0.45};
static const Limits brightness_correlation = {-0.3, -0.15};
static const Limits discriminator_error = {0.03, 0.05};

/* On pretrained features a discriminator errs this much less in the first steps of a sound run. */
#define PRETRAINED_HEAD_START 2.0
/* Frames with less contrast, in levels, have none to lose. */
#define LEAST_CONTRAST 4.0
/* A learning rate that is this factor from the default is the likelier cause of a collapse. */
#define ODD_RATE 8.0

static VsSigns signs_at(double measure, Limits limits)
{
    if (measure < limits.trouble)
        return VS_SIGNS_PRESENT;
    return measure > limits.sound ? VS_SIGNS_ABSENT : VS_SIGNS_UNCLEAR;
}

static VsSigns collapse_beside(const GPtrArray *frames, const GPtrArray *translations)
{
    const double within = vs_contrast_within(frames), between = vs_contrast_between(frames);

    if (within < LEAST_CONTRAST)
        return VS_SIGNS_ABSENT;

    const double contrast = vs_contrast_within(translations) / within;
    const VsSigns flat = signs_at(contrast, contrast_kept);

    if (flat == VS_SIGNS_PRESENT || between < LEAST_CONTRAST)
        return flat;

    /* A look with less contrast also has less between its frames. */
    const VsSigns alike =
        signs_at(vs_contrast_between(translations) / between / MIN(contrast, 1.0), variety_kept);

    return MAX(flat, alike);
}

/* Sources may differ in what a sound run removes, such as fog and poor light. */
VsSigns vs_signs_of_collapse(const GPtrArray *sources, const GPtrArray *targets,
                             const GPtrArray *translations)
{
    const VsSigns beside_sources = collapse_beside(sources, translations);
    const VsSigns beside_targets = collapse_beside(targets, translations);

    return MIN(beside_sources, beside_targets);
}

VsSigns vs_signs_of_negative(const GPtrArray *sources, const GPtrArray *translations)
{
    double sum = 0;

    for (guint i = 0; i < sources->len; i++)
        sum += vs_brightness_correlation(sources->pdata[i], translations->pdata[i]);
    return signs_at(sum / sources->len, brightness_correlation);
}

void vs_recent_losses_add(VsRecentLosses *recent, const VsStepResult *result)
{
    recent->steps[recent->seen++ % VS_RECENT_STEPS] = *result;
}

static double mean_loss(const VsRecentLosses *recent, const char *name)
{
    const VsStepResult *first = recent->steps;
    double sum = 0;
    int index = 0;

    while (index < first->count && !g_str_equal(first->names[index], name))
        index++;
    if (index == first->count)
        return NAN;
    for (int step = 0; step < VS_RECENT_STEPS; step++)
        sum += recent->steps[step].values[index];
    return sum / VS_RECENT_STEPS;
}

typedef struct {
    double error;
    const char *weight; /* of the generator's term against it */
} Discriminator;

/* The one that errs least. One that the generator does not play against cannot win. */
static Discriminator strongest(const VsRecentLosses *recent, const VsSettings *settings)
{
    const VsStepResult *first = recent->steps;
    Discriminator found = {INFINITY, "lambda_gan"};

    for (int i = 0; i < first->count; i++) {
        const char *on_real = first->names[i];

        if (!g_str_has_prefix(on_real, "d_real"))
            continue;

        g_autofree char *on_fake = g_strconcat("d_fake", on_real + strlen("d_real"), NULL);
        Discriminator one = {(mean_loss(recent, on_real) + mean_loss(recent, on_fake)) / 2,
                             "lambda_gan"};

        if (g_str_equal(on_real, "d_real_texture"))
            one = (Discriminator){one.error * PRETRAINED_HEAD_START, "lambda_texture"};
        if (one.error < found.error && vs_settings_number(settings, one.weight) > 0.0)
            found = one;
    }
    return found;
}

VsSigns vs_signs_of_discriminator(const VsRecentLosses *recent, const VsSettings *settings)
{
    const double error = strongest(recent, settings).error;

    return recent->seen < VS_RECENT_STEPS && isfinite(error) ? VS_SIGNS_UNCLEAR
                                                             : signs_at(error, discriminator_error);
}

static double default_of(const VsSettings *settings, const char *name)
{
    g_autoptr(VsSettings) defaults =
        vs_settings_new(vs_settings_method(settings), vs_settings_preset(settings), NULL);

    return vs_settings_number(defaults, name);
}

static void suggest(VsWarning *warning, const char *name, double value, gboolean raise)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    warning->setting = g_strdup(name);
    warning->suggested = g_strdup(g_ascii_formatd(text, sizeof text, "%.10g", value));
    warning->raise = raise;
}

/* Twice the weight, or what is usual if that is more. FALSE if the run has none of `names`. */
static gboolean suggest_more(VsWarning *warning, const VsSettings *settings,
                             const char *const *names)
{
    while (*names && !vs_settings_uses(settings, *names))
        names++;
    if (!*names)
        return FALSE;

    const VsSetting *setting = vs_setting_find(*names);
    const double usual = MAX(default_of(settings, *names), g_ascii_strtod(setting->paper, NULL));
    const double more = MAX(2 * vs_settings_number(settings, *names), usual);

    suggest(warning, *names, MIN(more, setting->maximum), TRUE);
    return TRUE;
}

static char *advise_raising(const VsWarning *warning)
{
    return g_strdup_printf(_("Raise %s, to %s for a start."), warning->setting, warning->suggested);
}

static char *advise_on_collapse(VsWarning *warning, const VsSettings *settings)
{
    static const char *const holding_content[] = {
        "lambda_cycle",    "lambda_nce", "lambda_hdce",     "lambda_sim",
        "lambda_geometry", "lambda_ss",  "lambda_distance", NULL};
    const double rate = vs_settings_number(settings, "learning_rate");
    const double usual = default_of(settings, "learning_rate");

    if (rate <= usual / ODD_RATE) {
        suggest(warning, "learning_rate", usual, TRUE);
    } else if (rate >= usual * ODD_RATE || !suggest_more(warning, settings, holding_content)) {
        suggest(warning, "learning_rate", MIN(usual, rate / 2), FALSE);
        return g_strdup_printf(_("Lower %s to %s, best in a fork from before this."),
                               warning->setting, warning->suggested);
    }
    return advise_raising(warning);
}

/* Only terms that compare the pixels themselves can tell a negative from its positive. */
static char *advise_on_negative(VsWarning *warning, const VsSettings *settings)
{
    if (suggest_more(warning, settings,
                     (const char *[]){"lambda_ss", "lambda_identity", "lambda_vgg", NULL}))
        return g_strdup_printf(_("Raise %s, to %s for a start; a new run with another seed may "
                                 "also do."),
                               warning->setting, warning->suggested);

    const int seed = vs_settings_integer(settings, "seed");

    suggest(warning, "seed", seed < G_MAXINT32 ? seed + 1 : 0, seed < G_MAXINT32);
    return g_strdup_printf(_("No term of this method works against that. Start a new run with "
                             "another seed, or with the method %s+ss."),
                           vs_settings_method(settings));
}

static char *advise_on_discriminator(VsWarning *warning, const VsSettings *settings,
                                     const char *weight)
{
    suggest_more(warning, settings, (const char *[]){weight, NULL});
    if (!g_str_equal(weight, "lambda_gan"))
        return advise_raising(warning);
    return g_strdup_printf(_("Raise %s, to %s for a start, or fork with a lower "
                             "discriminator_rate."),
                           warning->setting, warning->suggested);
}

static const struct {
    const char *beginning, *end;
} troubles[VS_TROUBLE_COUNT] = {
    [VS_TROUBLE_COLLAPSE] = {N_("The generator has collapsed: its translations are flat, or all "
                                "alike."),
                             N_("The translations differ again as their sources do.")},
    [VS_TROUBLE_NEGATIVE] = {N_("The translations look like negatives: light and dark are "
                                "swapped."),
                             N_("Light and dark are no longer swapped.")},
    [VS_TROUBLE_DISCRIMINATOR] = {N_("A discriminator has won: it tells nearly every translation "
                                     "from a real frame."),
                                  N_("The discriminator is no longer winning.")},
};

VsWarning vs_warning_of(VsTrouble trouble, int step, const VsSettings *settings,
                        const VsRecentLosses *recent)
{
    VsWarning warning = {.trouble = trouble, .step = step};
    g_autofree char *advice = NULL;

    if (trouble == VS_TROUBLE_COLLAPSE)
        advice = advise_on_collapse(&warning, settings);
    else if (trouble == VS_TROUBLE_NEGATIVE)
        advice = advise_on_negative(&warning, settings);
    else
        advice = advise_on_discriminator(&warning, settings, strongest(recent, settings).weight);
    warning.message = g_strjoin(" ", _(troubles[trouble].beginning), advice, NULL);
    return warning;
}

const char *vs_relief_from(VsTrouble trouble)
{
    return _(troubles[trouble].end);
}
