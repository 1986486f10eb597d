#include "app/jobs/train-settings.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static gboolean assign(VsSettings *settings, const char *const *assignments, GError **error)
{
    for (; assignments && *assignments; assignments++) {
        g_auto(GStrv) parts = vs_assignment_split(*assignments, error);

        if (!parts || !vs_settings_set(settings, parts[0], parts[1], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_on(const VsSettings *settings, const char *name)
{
    return vs_settings_uses(settings, name) && vs_settings_number(settings, name) > 0;
}

gboolean vs_fork_may_change(const VsSettings *parent, const char *name)
{
    static const char *const of_the_state[] = {"generator_width",
                                               "generator_blocks",
                                               "generator_down",
                                               "generator_up",
                                               "discriminator_width",
                                               "discriminator_down",
                                               "discriminator_norm",
                                               "mask_guidance",
                                               "pool_size",
                                               "initial_gain",
                                               "nce_layers",
                                               "nce_width",
                                               "feature_network",
                                               "direction",
                                               "stages",
                                               NULL};

    if (!vs_settings_uses(parent, name))
        return FALSE;
    /* A pool holds pictures of that size. */
    if (g_str_equal(name, "size"))
        return !is_on(parent, "pool_size");
    if (g_str_equal(name, "average_decay"))
        return is_on(parent, name);
    return !g_strv_contains(of_the_state, name);
}

typedef gboolean (*Check)(const VsSettings *before, const VsSettings *after,
                          const VsDifference *change, GError **error);

static gboolean check_fork(const VsSettings *before, const VsSettings *after,
                           const VsDifference *change, GError **error)
{
    gboolean drops_average =
        g_str_equal(change->name, "average_decay") && !is_on(after, change->name);

    return (vs_fork_may_change(before, change->name) && !drops_average) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("A fork cannot change %s from %s to %s, since its parent’s checkpoint was "
                     "made for that. Start a new run instead"),
                   change->name, change->first, change->second);
}

static gboolean check_resume(const VsSettings *before, G_GNUC_UNUSED const VsSettings *after,
                             const VsDifference *change, GError **error)
{
    const VsSetting *setting = vs_setting_find(change->name);

    return (setting && setting->live) || g_str_equal(change->name, "steps") ||
           vs_setting_only_observes(change->name) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   vs_fork_may_change(before, change->name)
                       ? _("The run has %s=%s, which cannot become %s once training has begun. "
                           "Fork it with --from, or start a new run")
                       : _("The run has %s=%s, which cannot become %s once training has begun. "
                           "Start a new run for that"),
                   change->name, change->first, change->second);
}

static gboolean check_replay(G_GNUC_UNUSED const VsSettings *before,
                             G_GNUC_UNUSED const VsSettings *after, const VsDifference *change,
                             GError **error)
{
    return vs_setting_only_observes(change->name) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The record has %s=%s, and a replay cannot make that %s. Fork the run with "
                     "--from, or start a new one"),
                   change->name, change->first, change->second);
}

static gboolean check_clean(const VsTrainRequest *request, const VsSettings *settings,
                            GError **error)
{
    return !request->clean || vs_settings_need_clean_frames(settings) ||
           vs_fail(
               error, VS_ERROR_INVALID_SETTING,
               _("--clean is for the local stage of local-global, which this run does not have"));
}

/* Repeating the options that made a run is fine. */
static VsSettings *derive(const VsTrainRequest *request, const VsSettings *before, Check check,
                          GError **error)
{
    g_autoptr(VsSettings) kind =
        vs_settings_new(request->method ? request->method : vs_settings_method(before),
                        request->preset ? request->preset : vs_settings_preset(before), error);
    g_autoptr(VsSettings) after = vs_settings_copy(before);

    if (!kind)
        return NULL;

    gboolean same_kind = g_str_equal(vs_settings_method(kind), vs_settings_method(before)) &&
                         g_str_equal(vs_settings_preset(kind), vs_settings_preset(before));
    if (same_kind && !assign(after, request->settings, error))
        return NULL;

    g_autoptr(GArray) changes = vs_settings_differences(before, same_kind ? after : kind);
    for (guint i = 0; i < changes->len; i++)
        if (!check(before, after, &g_array_index(changes, VsDifference, i), error))
            return NULL;
    return vs_settings_check(after, error) && check_clean(request, after, error)
               ? g_steal_pointer(&after)
               : NULL;
}

gboolean vs_assignments_ask_for_virtual(const char *const *assignments)
{
    g_autoptr(VsSettings) settings = vs_settings_new(NULL, "quick", NULL);

    for (; assignments && *assignments; assignments++)
        assign(settings, (const char *[]){*assignments, NULL}, NULL);
    return vs_settings_to_virtual(settings);
}

VsSettings *vs_train_request_settings(const VsTrainRequest *request, const VsSettings *parent,
                                      GError **error)
{
    if (parent)
        return derive(request, parent, check_fork, error);

    g_autoptr(VsSettings) settings = vs_settings_new(request->method, request->preset, error);

    return settings && assign(settings, request->settings, error) &&
                   vs_settings_check(settings, error) && check_clean(request, settings, error)
               ? g_steal_pointer(&settings)
               : NULL;
}

VsSettings *vs_resumed_settings(const VsTrainRequest *request, const VsSettings *before,
                                GError **error)
{
    return derive(request, before, check_resume, error);
}

VsSettings *vs_replayed_settings(const VsTrainRequest *request, const VsSettings *recorded,
                                 GError **error)
{
    return derive(request, recorded, check_replay, error);
}
