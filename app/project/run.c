#include "app/project/run.h"

#include "app/datasets/paths.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { MAX_NAME_BYTES = 200 };

GStrv vs_assignment_split(const char *assignment, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(vs_file_label(assignment), "=", 2);

    if (g_strv_length(parts) != 2) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("A setting is written KEY=VALUE, not “%s”"),
                vs_file_label(assignment));
        return NULL;
    }
    g_strstrip(parts[0]);
    g_strstrip(parts[1]);
    return g_steal_pointer(&parts);
}

gboolean vs_setting_only_observes(const char *name)
{
    static const char *const names[] = {"checkpoint_every", "preview_every",     "probe_percent",
                                        "track_every",      "checkpoint_budget", NULL};

    return g_strv_contains(names, name);
}

gboolean vs_run_name_check(const char *name, GError **error)
{
    gboolean plain = g_utf8_validate(name, -1, NULL) && *name && *name != '.' && *name != '-';

    for (const char *c = name; plain && *c; c++)
        plain = *c != '/' && *c != '\\' && !g_ascii_iscntrl(*c);
    if (!plain)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("“%s” cannot name a run: a name is not empty, has no slash, and starts "
                         "with neither a dot nor a dash"),
                       vs_file_label(name));
    if (strlen(name) > MAX_NAME_BYTES)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("A run's name has at most %d bytes"),
                       MAX_NAME_BYTES);
    return TRUE;
}

char *vs_run_folder(const char *project_folder, const char *name)
{
    return g_build_filename(project_folder, "runs", name, NULL);
}

GStrv vs_run_list(const char *project_folder)
{
    g_autofree char *parent = vs_run_folder(project_folder, "");
    g_auto(GStrv) names = vs_folder_names(parent);
    g_autoptr(GStrvBuilder) runs = g_strv_builder_new();

    for (char **name = names; *name; name++) {
        g_autofree char *folder = vs_run_folder(project_folder, *name);
        if (vs_run_name_check(*name, NULL) && vs_run_exists(folder))
            g_strv_builder_add(runs, *name);
    }
    return g_strv_builder_end(runs);
}

char *vs_run_find(const char *project_folder, const char *name, GError **error)
{
    if (!vs_run_name_check(name, error))
        return NULL;

    g_autofree char *folder = vs_run_folder(project_folder, name);
    if (vs_run_exists(folder))
        return g_steal_pointer(&folder);

    g_auto(GStrv) runs = vs_run_list(project_folder);
    g_autofree char *others = g_strjoinv(", ", runs);
    if (runs[0])
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no run “%s”. Its runs are: %s"),
                vs_file_label(project_folder), name, others);
    else
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no run “%s”, nor any other yet"),
                vs_file_label(project_folder), name);
    return NULL;
}

char *vs_run_locate(const char *project_folder, const char *name_or_folder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = vs_run_find(project_folder, name_or_folder, &cause);

    if (!folder && vs_run_exists(name_or_folder))
        folder = vs_path_absolute(name_or_folder);
    if (!folder && strchr(name_or_folder, '/'))
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is not a run’s folder: it has no %s"),
                vs_file_label(name_or_folder), VS_RUN_CONFIG);
    else if (!folder)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (vs_run_is_imported(folder))
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("%s holds another tool’s translations, and no training"), vs_file_label(folder));
    else
        return g_steal_pointer(&folder);
    return NULL;
}

char *vs_run_model_path(const char *run_folder)
{
    return g_build_filename(run_folder, "model.safetensors", NULL);
}
