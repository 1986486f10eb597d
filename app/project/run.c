#include "app/project/run.h"

#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { MAX_NAME_BYTES = 200 };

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

char *vs_run_model_path(const char *run_folder)
{
    return g_build_filename(run_folder, "model.safetensors", NULL);
}
