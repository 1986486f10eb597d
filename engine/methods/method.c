#include "engine/methods/method.h"

#include "engine/methods/recipes.h"

#include <glib/gi18n-lib.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NONE ((const char *const[]){NULL})

#define PATCHES "nce_layers", "nce_patches", "nce_width", "nce_temperature"
#define SIMILARITY "lambda_sim", "sim_patches", "sim_window", "feature_network"
#define CUT_NETWORKS "discriminator_norm", "instance"
#define CYCLEGAN_NETWORKS                                                                          \
    "generator_down", "strided", "generator_up", "strided", "discriminator_down", "strided",       \
        "discriminator_norm", "instance", "initial_gain", "1"

static const VsMethod methods[] = {
    {
        {"constructs", "ConStructS",
         N_("CUT with a structure loss and a spectrally normalised discriminator"),
         LIST("lambda_nce", PATCHES), NONE},
        .built_in_term = "ss",
        .build_step = vs_build_cut,
    },
    {
        {"cut", "CUT",
         N_("Contrastive unpaired translation, the baseline that ConStructS builds on"),
         LIST("lambda_nce", PATCHES), LIST("lambda_ss", "0", CUT_NETWORKS)},
        .built_in_term = "ss",
        .build_step = vs_build_cut,
    },
    {
        {"fastcut", "FastCUT", N_("A lighter CUT, which does not translate the real frames"),
         LIST("lambda_nce", PATCHES), LIST("lambda_nce", "10", CUT_NETWORKS)},
        .decays_late = TRUE,
        .build_step = vs_build_fastcut,
    },
    {
        {"cyclegan", "CycleGAN", N_("A second generator must turn each translation back"),
         LIST("lambda_cycle", "lambda_identity", "pool_size"), LIST(CYCLEGAN_NETWORKS)},
        .build_step = vs_build_cyclegan,
    },
    {
        {"gcgan", "GcGAN", N_("A turned frame must give the turned translation"),
         LIST("lambda_geometry", "lambda_identity", "pool_size"), LIST(CYCLEGAN_NETWORKS)},
        .build_step = vs_build_gcgan,
    },
    {
        {"distancegan", "DistanceGAN", N_("Pictures must differ as much as their sources do"),
         LIST("lambda_distance", "pool_size"), LIST(CYCLEGAN_NETWORKS)},
        .build_step = vs_build_distancegan,
    },
    {
        {"srunit", "SRUNIT", N_("CUT whose patches must withstand noise inside the generator"),
         LIST("lambda_nce", "lambda_robust", PATCHES), LIST(CUT_NETWORKS)},
        .build_step = vs_build_srunit,
    },
    {
        {"src", "SRC", N_("CUT that keeps the relations between patches, with hard negatives"),
         LIST("lambda_src", "lambda_hdce", PATCHES), LIST(CUT_NETWORKS)},
        .build_step = vs_build_src,
    },
    {
        {"negcut", "NEGCUT", N_("CUT whose negative patches are made by an adversary"),
         LIST("lambda_nce", "lambda_diversity", PATCHES), LIST(CUT_NETWORKS)},
        .build_step = vs_build_negcut,
    },
    {
        {"fesim", "FeSim", N_("Keeps the self-similarity of pretrained features"), LIST(SIMILARITY),
         LIST(CUT_NETWORKS)},
        .build_step = vs_build_fesim,
    },
    {
        {"lesim", "LeSim", N_("FeSim that learns which of those features to compare"),
         LIST(SIMILARITY, "nce_temperature"), LIST(CUT_NETWORKS)},
        .build_step = vs_build_lesim,
    },
    {
        {"local-global", "Local-global",
         N_("Cleans real frames of artifacts, and then gives them the virtual look"),
         LIST("stages", "lambda_cycle", "lambda_resilient", "pool_size", PATCHES),
         LIST(CYCLEGAN_NETWORKS, "direction", "to-virtual")},
        .paper = LIST("size", "256x256", "nce_layers", "4,7,10,14"),
        .quick = LIST("size", "128x128", "nce_layers", "4,7,10,12", "steps", "5000"),
        .build_step = vs_build_local_global,
    },
};

static const VsTerm terms[] = {
    {
        {"ss", "SS", N_("Holds edges and brightness to the source’s, by MS-SSIM"),
         LIST("lambda_ss", "ssim_form"), LIST("lambda_ss", "5")},
        .weight = "lambda_ss",
        .build = vs_build_ss,
    },
    {
        {"scc", "SCC", N_("Makes a translation’s colours predictable from the source’s"),
         LIST("lambda_scc"), NONE},
        .weight = "lambda_scc",
        .build = vs_build_scc,
    },
    {
        {"vgg", "VGG", N_("Holds a pretrained network’s features to the source’s"),
         LIST("lambda_vgg", "feature_network"), NONE},
        .weight = "lambda_vgg",
        .build = vs_build_vgg,
    },
    {
        {"mask", "Mask",
         N_("Makes each labelled region look like its class in real frames; includes Texture"),
         LIST("lambda_mask"), NONE},
        .weight = "lambda_mask",
        .build = vs_build_mask,
        .built_in_term = "texture",
    },
    {
        {"texture", "Texture", N_("Adds a discriminator on a pretrained network’s features"),
         LIST("lambda_texture", "feature_network"), LIST("feature_network", "resnet18")},
        .weight = "lambda_texture",
        .build = vs_build_texture,
    },
};

/* A run's curves are stored in this order, so it must not change among those that are here. */
static const struct {
    const char *name, *title;
} losses[] = {
    {"gan", N_("Realism (adversarial)")},
    {"gan_back", N_("Realism of the way back")},
    {"gan_local", N_("Realism of cleaned frames")},
    {"gan_local_back", N_("Realism of spoiled frames")},
    {"gan_turned", N_("Realism when turned")},
    {"nce", N_("Content (PatchNCE)")},
    {"nce_identity", N_("Content of targets")},
    {"hdce", N_("Content (hDCE)")},
    {"hdce_identity", N_("Content of targets")},
    {"src", N_("Patch relations (SRC)")},
    {"robust", N_("Robustness to noise")},
    {"diversity", N_("Variety of negatives")},
    {"cycle", N_("Cycle of sources")},
    {"cycle_back", N_("Cycle of targets")},
    {"cycle_local", N_("Cycle of noisy frames")},
    {"cycle_local_back", N_("Cycle of clean frames")},
    {"resilient", N_("Content despite artifacts")},
    {"geometry", N_("Geometry")},
    {"identity", N_("Identity of targets")},
    {"identity_back", N_("Identity of sources")},
    {"identity_turned", N_("Identity when turned")},
    {"distance", N_("Distances")},
    {"sim", N_("Self-similarity")},
    {"sim_nce", N_("Learned features (InfoNCE)")},
    {"ss", N_("Structure (1 − MS-SSIM)")},
    {"scc", N_("Colour consistency (SCC)")},
    {"vgg", N_("Pretrained features")},
    {"mask", N_("Labels")},
    {"mask_head", N_("Label head on its lessons")},
    {"texture", N_("Texture (adversarial)")},
    {"d_real", N_("Discriminator on real")},
    {"d_fake", N_("Discriminator on translated")},
    {"d_real_back", N_("Discriminator on sources")},
    {"d_fake_back", N_("Discriminator on the way back")},
    {"d_real_local", N_("Discriminator on clean")},
    {"d_fake_local", N_("Discriminator on cleaned")},
    {"d_real_local_back", N_("Discriminator on noisy")},
    {"d_fake_local_back", N_("Discriminator on spoiled")},
    {"d_real_turned", N_("Discriminator on turned real")},
    {"d_fake_turned", N_("Discriminator on turned translated")},
    {"d_real_texture", N_("Texture discriminator on real")},
    {"d_fake_texture", N_("Texture discriminator on translated")},
};

const VsMethod *vs_method_table(gsize *count)
{
    *count = G_N_ELEMENTS(methods);
    return methods;
}

const VsMethod *vs_method_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (g_str_equal(methods[i].about.name, name))
            return &methods[i];
    }
    return NULL;
}

const VsTerm *vs_term_table(gsize *count)
{
    *count = G_N_ELEMENTS(terms);
    return terms;
}

char *vs_setting_users(const char *name)
{
    GString *users = g_string_new(NULL);
    const char *term = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(terms); i++) {
        if (g_strv_contains(terms[i].about.uses, name)) {
            term = terms[i].about.name;
            g_string_append_printf(users, "%s+%s", users->len ? ", " : "", term);
        }
    }
    for (gsize i = 0; term && i < G_N_ELEMENTS(terms); i++) {
        if (g_strcmp0(terms[i].built_in_term, term) == 0)
            g_string_append_printf(users, ", +%s", terms[i].about.name);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (g_strv_contains(methods[i].about.uses, name) ||
            (term && g_strcmp0(methods[i].built_in_term, term) == 0))
            g_string_append_printf(users, "%s%s", users->len ? ", " : "", methods[i].about.name);
    }
    return g_string_free(users, FALSE);
}

int vs_loss_order(const char *name)
{
    gsize i = 0;

    while (i < G_N_ELEMENTS(losses) && !g_str_equal(losses[i].name, name))
        i++;
    return (int)i;
}

const char *vs_loss_title(const char *name)
{
    const gsize i = (gsize)vs_loss_order(name);

    return i < G_N_ELEMENTS(losses) ? _(losses[i].title) : name;
}
