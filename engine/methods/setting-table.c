#include "engine/methods/settings.h"

#include "engine/losses/losses.h"
#include "engine/nets/generator.h"

#include <glib/gi18n-lib.h>

#define INTEGER(low, high) .type = VS_SETTING_INTEGER, .minimum = (low), .maximum = (high)
#define NUMBER(low, high) .type = VS_SETTING_NUMBER, .minimum = (low), .maximum = (high)
#define LIVE(high, useful) NUMBER(0, high), .live = TRUE, .slider_maximum = (useful)
#define OPTIONAL .optional = TRUE
#define WEIGHT(useful) LIVE(1000, useful), OPTIONAL
#define SWITCH .type = VS_SETTING_SWITCH
#define CHOICE(...)                                                                                \
    .type = VS_SETTING_CHOICE, .choices = (const char *const[])                                    \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define SETTING(key, in_paper, in_quick, its_title, its_help, ...)                                 \
    {.name = (key),                                                                                \
     .paper = (in_paper),                                                                          \
     .quick = (in_quick),                                                                          \
     .title = (its_title),                                                                         \
     .help = (its_help),                                                                           \
     __VA_ARGS__}

static const VsSetting table[] = {
    SETTING("steps", "600000", "6500", N_("Steps"),
            N_("The length of the run. The learning rate falls through its second half."),
            INTEGER(1, 10000000)),
    SETTING(
        "size", "512x256", "160x88", N_("Training size"),
        N_("Frames are scaled to cover this size, and cropped to it. Sides are multiples of 4."),
        .type = VS_SETTING_SIZE, .minimum = VS_SSIM_LAB_MIN_SIDE, .maximum = 4096),
    SETTING("seed", "0", NULL, N_("Seed"),
            N_("Decides the first weights, the order of frames and the crops."),
            INTEGER(0, G_MAXINT32)),
    SETTING("batch", "1", NULL, N_("Batch size"), N_("Frames of each domain in a step."),
            INTEGER(1, 64)),
    SETTING("direction", "to-real", NULL, N_("Direction"),
            N_("Makes renders look real, or gives real frames the renders’ clean look."),
            CHOICE("to-real", "to-virtual")),
    SETTING("stages", "both", NULL, N_("Stages"),
            N_("The local one cleans a frame, and the global one makes it virtual. The global one "
               "alone needs no clean frames."),
            CHOICE("both", "local", "global"), OPTIONAL),

    SETTING("lambda_gan", "1", NULL, N_("Realism weight"),
            N_("How hard translations are pushed to look like the real frames."), LIVE(1000, 5)),
    SETTING("lambda_nce", "1", NULL, N_("Content weight"),
            N_("How hard each patch is held to what the source shows there."), WEIGHT(5)),
    SETTING("lambda_ss", "5", NULL, N_("Structure weight"),
            N_("How hard edges and brightness are held to the source’s. Raise it if things move "
               "or change class."),
            WEIGHT(20)),
    SETTING("lambda_cycle", "10", NULL, N_("Cycle weight"),
            N_("How hard a translation must turn back into its source."), WEIGHT(50)),
    SETTING("lambda_resilient", "1", NULL, N_("Resilience weight"),
            N_("How hard a noisy frame’s patches are held to those of its virtual view."),
            WEIGHT(5)),
    SETTING("lambda_geometry", "20", NULL, N_("Geometry weight"),
            N_("How hard a turned frame must give the turned translation."), WEIGHT(50)),
    SETTING("lambda_identity", "5", NULL, N_("Identity weight"),
            N_("How hard a frame that has the wanted look already must stay as it is."),
            WEIGHT(20)),
    SETTING("lambda_distance", "1", NULL, N_("Distance weight"),
            N_("How hard translations must differ as much as their sources do."), WEIGHT(5)),
    SETTING("lambda_robust", "0.001", NULL, N_("Robustness weight"),
            N_("How hard patches must withstand noise, after the first quarter of the run."),
            WEIGHT(0.01)),
    SETTING("lambda_hdce", "0.1", NULL, N_("Content weight"),
            N_("How hard each patch is held to the source’s, against those most like it."),
            WEIGHT(1)),
    SETTING("lambda_src", "0.05", NULL, N_("Relation weight"),
            N_("How hard patches must resemble each other as the source’s do."), WEIGHT(1)),
    SETTING("lambda_diversity", "1", NULL, N_("Variety weight"),
            N_("How hard the made-up negative patches must differ from each other."), WEIGHT(5)),
    SETTING("lambda_sim", "10", NULL, N_("Self-similarity weight"),
            N_("How hard each place must resemble its surroundings as it does in the source."),
            WEIGHT(50)),
    SETTING("lambda_scc", "0.1", NULL, N_("Colour consistency weight"),
            N_("How hard the source’s colours must predict the translation’s."), WEIGHT(1)),
    SETTING("lambda_vgg", "1", NULL, N_("Feature weight"),
            N_("How hard the feature network must see the same in source and translation."),
            WEIGHT(5)),
    SETTING("lambda_mask", "1", NULL, N_("Label weight"),
            N_("How hard each labelled region must be recognisable as its class."), WEIGHT(5)),
    SETTING("lambda_texture", "1", NULL, N_("Texture weight"),
            N_("How hard translations are pushed to have the fine texture of the real frames."),
            WEIGHT(5)),
    SETTING("learning_rate", "0.0002", "0.0004", N_("Learning rate"),
            N_("Adam’s rate in the first half of the run."), LIVE(1, 0.002)),
    SETTING("discriminator_rate", "1", "2", N_("Discriminator’s rate"),
            N_("As a multiple of the learning rate."), NUMBER(0, 100)),

    SETTING("field_of_view", "true", NULL, N_("Train inside the field of view"),
            N_("Leaves out the scope’s dark border, which a model would paint over labelled "
               "content."),
            SWITCH),
    SETTING("mask_guidance", "false", "true", N_("Guide with masks"),
            N_("Where both domains have masks, shows them to the discriminator, so that each class "
               "takes on the look of the same real class. Only toward real frames."),
            SWITCH),

    SETTING("generator_width", "64", "16", N_("Generator width"),
            N_("Channels of its first layer."), INTEGER(1, 256)),
    SETTING("generator_blocks", "9", "4", N_("Generator blocks"), N_("Residual blocks."),
            INTEGER(1, VS_MAX_BLOCKS)),
    SETTING("generator_down", "antialiased", NULL, N_("Generator downsampling"),
            N_("By a blur filter as in CUT, or by strides as in CycleGAN."),
            CHOICE("antialiased", "strided")),
    SETTING("generator_up", "antialiased", NULL, N_("Generator upsampling"),
            N_("Bilinear as in CUT, or by transposed convolutions as in CycleGAN."),
            CHOICE("antialiased", "strided")),
    SETTING("discriminator_width", "64", "32", N_("Discriminator width"),
            N_("Channels of its first layer."), INTEGER(1, 256)),
    SETTING("discriminator_down", "antialiased", "strided", N_("Discriminator downsampling"),
            N_("A small antialiased discriminator lets stripes through."),
            CHOICE("antialiased", "strided")),
    SETTING("discriminator_norm", "spectral", NULL, N_("Discriminator norm"),
            N_("Spectral as in ConStructS, or instance as in CUT."),
            CHOICE("spectral", "instance")),
    SETTING("pool_size", "50", NULL, N_("Pool of translations"),
            N_("Older translations that a discriminator is shown again; 0 turns that off."),
            INTEGER(0, 1000), OPTIONAL),
    SETTING("initial_gain", "0.02", "1", N_("Initial gain"),
            N_("Scales the first weights, which follow Xavier’s rule."), NUMBER(0.001, 10)),
    SETTING("average_decay", "0", "0.998", N_("Weight averaging"),
            N_("The model is a running average of the generator with this decay; 0 turns it off."),
            NUMBER(0, 0.99999)),

    SETTING("nce_layers", "0,4,8,12,16", "0,4,8,12,14", N_("Content layers"),
            N_("The generator’s layers whose patches are compared, in rising order."),
            .type = VS_SETTING_LIST, .minimum = 0, .maximum = VS_MAX_LAYERS - 1, OPTIONAL),
    SETTING("nce_patches", "256", "128", N_("Content patches"),
            N_("Patches drawn from each layer."), INTEGER(2, 4096), OPTIONAL),
    SETTING("nce_width", "256", "64", N_("Content head width"),
            N_("The size of the vectors that patches are compared as."), INTEGER(1, 4096),
            OPTIONAL),
    SETTING("nce_temperature", "0.07", NULL, N_("Content temperature"),
            N_("Lower values compare patches more sharply."), NUMBER(0.01, 10), OPTIONAL),
    SETTING("ssim_form", "lab", NULL, N_("MS-SSIM form"),
            N_("The standard form needs sides above 160, and pulls about twice as hard."),
            CHOICE("lab", "standard"), OPTIONAL),
    SETTING("feature_network", "vgg16", "resnet18", N_("Feature network"),
            N_("The papers use vgg16, a download of 553 MB. The ResNets are smaller and faster."),
            CHOICE("vgg16", "resnet18", "resnet50"), OPTIONAL),
    SETTING("sim_patches", "256", "128", N_("Self-similarity patches"),
            N_("Places drawn from each layer of the feature network."), INTEGER(2, 4096), OPTIONAL),
    SETTING(
        "sim_window", "64", "20", N_("Self-similarity window"),
        N_("The side of the surroundings that a place is compared with, in that layer’s pixels."),
        INTEGER(2, 1024), OPTIONAL),

    SETTING("checkpoint_every", "2000", "1000", N_("Checkpoint every"),
            N_("Steps between checkpoints."), INTEGER(1, 10000000)),
    SETTING("preview_every", "1000", "250", N_("Preview every"), N_("Steps between previews."),
            INTEGER(1, 10000000)),
    SETTING(
        "checkpoint_budget", "4000", "500", N_("Room for checkpoints"),
        N_("In MB. Beyond it they are thinned evenly; the newest two and the best always stay."),
        INTEGER(0, 100000000)),
    SETTING("track_every", "2000", "500", N_("Track every"),
            N_("Steps between scorings of validation frames, which find the best checkpoint; 0 "
               "turns that off."),
            INTEGER(0, 10000000)),
    SETTING("probe_percent", "2.5", NULL, N_("Time for measuring the terms"),
            N_("The most of the time that may go to measuring what each term does; 0 turns that "
               "off."),
            NUMBER(0, 100)),
};

const VsSetting *vs_setting_table(gsize *count)
{
    *count = G_N_ELEMENTS(table);
    return table;
}

const VsSetting *vs_setting_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(table); i++) {
        if (g_str_equal(table[i].name, name))
            return &table[i];
    }
    return NULL;
}
