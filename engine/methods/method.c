#include "engine/methods/method.h"

#include "engine/methods/recipe.h"

#include <glib/gi18n-lib.h>

static const VsMethod methods[] = {
    {
        .name = "constructs",
        .title = "ConStructS",
        .summary = N_("CUT with a structure loss and a spectrally normalised discriminator"),
        .defaults = (const char *const[]){NULL},
        .build_step = vs_build_contrastive_step,
    },
    {
        .name = "cut",
        .title = "CUT",
        .summary = N_("Contrastive unpaired translation, the baseline that ConStructS builds on"),
        .defaults = (const char *const[]){"lambda_ss", "0", "discriminator_norm", "instance", NULL},
        .build_step = vs_build_contrastive_step,
    },
};

static const struct {
    const char *name, *title;
} losses[] = {
    {"gan", N_("Realism (adversarial)")},           {"nce", N_("Content (PatchNCE)")},
    {"nce_identity", N_("Content of real frames")}, {"ss", N_("Structure (1 − MS-SSIM)")},
    {"d_real", N_("Discriminator on real")},        {"d_fake", N_("Discriminator on translated")},
};

const VsMethod *vs_method_table(gsize *count)
{
    *count = G_N_ELEMENTS(methods);
    return methods;
}

const VsMethod *vs_method_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (g_str_equal(methods[i].name, name))
            return &methods[i];
    }
    return NULL;
}

const char *vs_loss_title(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(losses); i++) {
        if (g_str_equal(losses[i].name, name))
            return _(losses[i].title);
    }
    return name;
}
