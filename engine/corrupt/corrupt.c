#include "engine/corrupt/corrupt.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/corrupt/effects.h"

#include <glib/gi18n-lib.h>

enum { DRAWN_TYPES = 2 };

static const struct {
    const char *name, *title;
} types[VS_CORRUPTION_TYPE_COUNT] = {
    [VS_CORRUPTION_NOISE] = {"noise", N_("Noise")},
    [VS_CORRUPTION_CONTRAST] = {"contrast", N_("Low contrast")},
    [VS_CORRUPTION_DEFOCUS] = {"defocus", N_("Defocus")},
    [VS_CORRUPTION_MOTION] = {"motion", N_("Motion blur")},
    [VS_CORRUPTION_ZOOM] = {"zoom", N_("Zoom blur")},
    [VS_CORRUPTION_FOG] = {"fog", N_("Fog")},
    [VS_CORRUPTION_DARK] = {"dark", N_("Darkness")},
};

const char *vs_corruption_name(VsCorruptionType type)
{
    return types[type].name;
}

const char *vs_corruption_title(VsCorruptionType type)
{
    return _(types[type].title);
}

gboolean vs_corruption_parse(const char *name, VsCorruptionType *type, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (VsCorruptionType known = 0; known < VS_CORRUPTION_TYPE_COUNT; known++) {
        if (g_str_equal(name, types[known].name)) {
            *type = known;
            return TRUE;
        }
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", types[known].name);
    }
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("There is no corruption “%s”; choose from %s"), vs_file_label(name),
                   names->str);
}

static const VsCorruption *find_step(const VsCorruptions *list, VsCorruptionType type)
{
    for (guint i = 0; i < list->count; i++)
        if (list->steps[i].type == type)
            return &list->steps[i];
    return NULL;
}

int vs_corruptions_severity(const VsCorruptions *list, VsCorruptionType type)
{
    const VsCorruption *step = find_step(list, type);

    return step ? step->severity : 0;
}

gboolean vs_corruptions_add(VsCorruptions *list, VsCorruption step)
{
    if (find_step(list, step.type))
        return FALSE;
    list->steps[list->count++] = step;
    return TRUE;
}

VsCorruptions vs_corruptions_draw(const VsCorruptionChoice *choice, VsCorruptionKey key)
{
    VsRandom random = vs_random_stream(key.seed, G_MAXUINT64, key.name);
    VsCorruptions list = choice->types;

    while (choice->types.count == 0 && list.count < DRAWN_TYPES)
        vs_corruptions_add(
            &list, (VsCorruption){.type = vs_random_below(&random, VS_CORRUPTION_TYPE_COUNT)});
    for (guint i = 0; i < list.count; i++)
        list.steps[i].severity = choice->severity > 0
                                     ? choice->severity
                                     : 1 + (int)vs_random_below(&random, VS_SEVERITY_MAX);
    return list;
}

double vs_motion_angle(VsCorruptionKey key)
{
    VsRandom random = vs_random_stream(key.seed, VS_CORRUPTION_MOTION, key.name);

    return 90.0 * vs_random_uniform(&random) - 45;
}

static gboolean apply(const VsImage *image, VsCorruption step, VsCorruptionKey key, VsImage *result,
                      GError **error)
{
    VsRandom random = vs_random_stream(key.seed, step.type, key.name);

    switch (step.type) {
    case VS_CORRUPTION_NOISE:
        vs_add_noise(image, step.severity, &random, result);
        return TRUE;
    case VS_CORRUPTION_CONTRAST:
        vs_lower_contrast(image, step.severity, result);
        return TRUE;
    case VS_CORRUPTION_DEFOCUS:
        vs_defocus(image, step.severity, result);
        return TRUE;
    case VS_CORRUPTION_MOTION:
        vs_blur_by_motion(image, step.severity, vs_motion_angle(key), result);
        return TRUE;
    case VS_CORRUPTION_ZOOM:
        vs_blur_by_zoom(image, step.severity, result);
        return TRUE;
    case VS_CORRUPTION_FOG:
        return vs_add_fog(image, step.severity, &random, result, error);
    case VS_CORRUPTION_DARK:
        vs_darken(image, step.severity, &random, result);
        return TRUE;
    default:
        g_return_val_if_reached(FALSE);
    }
}

VsImage *vs_corrupt(VsImage *image, const VsCorruptions *list, VsCorruptionKey key, GError **error)
{
    g_autoptr(VsImage) latest = vs_image_ref(image);

    for (guint i = 0; i < list->count; i++) {
        const VsCorruption step = list->steps[i];

        g_return_val_if_fail(step.severity >= 0 && step.severity <= VS_SEVERITY_MAX, NULL);
        if (step.severity == 0)
            continue;

        g_autoptr(VsImage) source = g_steal_pointer(&latest);

        latest = vs_image_new(source->width, source->height, error);
        if (!latest || !apply(source, step, key, latest, error))
            return NULL;
    }
    return g_steal_pointer(&latest);
}
