#include "app/cli/run-options.h"

#include "app/cli/command.h"

#include <glib/gi18n-lib.h>

static char *method, *preset, *steps, *size, *seed, *direction, *clean, *from, *at;
static GStrv assignments, settings;

const GOptionEntry vs_run_options[] = {
    VS_OPTION("method", &method, "NAME",
              N_("One that “verisim methods” lists, with any terms, as in cut+scc")),
    VS_OPTION("preset", &preset, "NAME",
              N_("quick, a preview and the default without a GPU, or paper")),
    VS_OPTION("direction", &direction, "WAY",
              N_("to-real, or to-virtual: real frames to the renders’ clean look")),
    VS_OPTION("clean", &clean, "DIR",
              N_("For local-global: real frames without artifacts, in place of pseudo-labels")),
    VS_OPTION("steps", &steps, "N", N_("The run's total of steps")),
    VS_OPTION("size", &size, "WIDTHxHEIGHT", N_("The size that is trained at")),
    VS_OPTION("seed", &seed, "N", N_("The seed of all random choices")),
    VS_REPEATED_OPTION("set", &assignments, "KEY=VALUE",
                       N_("A setting that “verisim methods” lists; may be repeated")),
    VS_OPTION("from", &from, "RUN", N_("Fork this run, or this run folder")),
    VS_OPTION("at", &at, "STEP",
              N_("The checkpoint to fork from: its step, best, now, or newest (the default)")),
    G_OPTION_ENTRY_NULL,
};

static void add_setting(GStrvBuilder *builder, const char *key, const char *value)
{
    g_autofree char *assignment = g_strconcat(key, "=", value, NULL);

    if (value)
        g_strv_builder_add(builder, assignment);
}

static GStrv collect_settings(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    if (assignments)
        g_strv_builder_addv(builder, (const char **)assignments);
    add_setting(builder, "steps", steps);
    add_setting(builder, "size", size);
    add_setting(builder, "seed", seed);
    add_setting(builder, "direction", direction);
    return g_strv_builder_end(builder);
}

VsTrainRequest vs_run_options_request(void)
{
    if (!settings)
        settings = collect_settings();
    return (VsTrainRequest){.method = method,
                            .preset = preset,
                            .settings = (const char *const *)settings,
                            .clean = clean,
                            .from = from,
                            .at = at};
}
