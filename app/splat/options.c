#include "app/splat/options.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/splat/fitter.h"
#include "engine/splat/restyler.h"

#include <glib/gi18n-lib.h>

enum { LONGEST_SIDE = 2048 };

static const VsSplatOptions presets[] = {
    {.preset = "quick",
     .size = {128, 128},
     .fit_steps = 2000,
     .style_steps = 300,
     .most_gaussians = 30000,
     .stretch_mm = 80, /* its one stretch must show varied views */
     .stretches = 1},
    {.preset = "paper",
     .size = {256, 256},
     .fit_steps = VS_PAPER_FIT_STEPS,
     .style_steps = VS_PAPER_STYLE_STEPS,
     .most_gaussians = 1000000,
     .stretch_mm = 20},
};

gboolean vs_splat_options_init(VsSplatOptions *options, const char *preset, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(presets); i++) {
        if (g_str_equal(presets[i].preset, preset)) {
            *options = presets[i];
            return TRUE;
        }
    }
    return vs_fail(error, VS_ERROR_INVALID_SETTING, _("Unknown preset “%s”: choose quick or paper"),
                   vs_file_label(preset));
}

gboolean vs_splat_options_check(const VsSplatOptions *options, GError **error)
{
    const VsSize size = options->size;

    if (MIN(size.width, size.height) < VS_STYLE_MIN_SIDE ||
        MAX(size.width, size.height) > LONGEST_SIDE)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Each side of the size must be from %1$d to %2$d"), VS_STYLE_MIN_SIDE,
                       LONGEST_SIDE);
    if (options->most_gaussians < 1 || options->most_gaussians > VS_MAX_GAUSSIANS)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("A model has from 1 to %d Gaussians"),
                       VS_MAX_GAUSSIANS);
    if (options->stretch_mm <= 0)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("A stretch must be longer than 0 mm"));
    return !options->features ||
           g_strv_contains((const char *const[]){"vgg19", "resnet18", NULL}, options->features) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The features are those of vgg19 or resnet18, and not of “%s”"),
                   vs_file_label(options->features));
}
