/* `new` and `add`. */
#include "app/jobs/import.h"

#include "app/cli/add-run.h"
#include "app/cli/add-translated.h"
#include "app/cli/overview.h"
#include "app/cli/terminal.h"
#include "app/cli/video.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static GStrv folders[VS_DOMAIN_COUNT], masks[VS_DOMAIN_COUNT];
static char *split, *classes, *translated, *direction, *run_folder, *run_name;

enum { ONLY_FOR_ADD = 4 };

static const GOptionEntry options[] = {
    VS_OPTION("translated", &translated, "DIR", N_("Another tool’s translations of the renders")),
    VS_OPTION("direction", &direction, "WAY",
              N_("to-virtual, if those are of the real frames instead")),
    VS_OPTION("run-folder", &run_folder, "DIR", N_("A run that was copied from another machine")),
    VS_OPTION("run", &run_name, "NAME", N_("The name that either has here")),
    VS_REPEATED_OPTION("synthetic", &folders[VS_SYNTHETIC], "PATH",
                       N_("A folder of renders; may be repeated")),
    VS_REPEATED_OPTION("real", &folders[VS_REAL], "PATH",
                       N_("A folder of real frames or videos, or a video; may be repeated")),
    VS_REPEATED_OPTION("synthetic-masks", &masks[VS_SYNTHETIC], "DIR",
                       N_("The renders' masks, if they are not found")),
    VS_REPEATED_OPTION("real-masks", &masks[VS_REAL], "DIR",
                       N_("The real frames' masks, if they are not found")),
    VS_OPTION("split", &split, "NAME",
              N_("train, validation or test; by default the folders' names decide, or else train")),
    VS_OPTION("classes", &classes, "FILE",
              N_("A table that renames, merges, ignores and matches classes")),
    G_OPTION_ENTRY_NULL,
};

static guint count_of(GStrv values)
{
    return values ? g_strv_length(values) : 0;
}

static GArray *read_sources(GError **error)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(VsDatasetSource));
    VsDatasetSource source = {.has_split = split != NULL};

    if (split && !vs_split_parse(split, &source.split, error))
        return NULL;
    for (source.domain = 0; source.domain < VS_DOMAIN_COUNT; source.domain++) {
        guint count = count_of(folders[source.domain]), masked = count_of(masks[source.domain]);

        if (masked > count || (masked > 1 && masked < count)) {
            vs_fail(error, VS_ERROR_INVALID_SETTING,
                    _("--%1$s-masks goes with --%1$s: give it once, or once for each folder"),
                    vs_domain_name(source.domain));
            return NULL;
        }
        for (guint i = 0; i < count; i++) {
            source.folder = folders[source.domain][i];
            source.mask_folder = masked ? masks[source.domain][MIN(i, masked - 1)] : NULL;
            g_array_append_val(sources, source);
        }
    }
    return g_steal_pointer(&sources);
}

/* An option that would do nothing is a mistake. */
static VsSelection *read_selection(const GArray *sources, GError **error)
{
    gboolean applies = !vs_video_options_given();

    for (guint i = 0; !applies && i < sources->len; i++)
        applies = vs_path_is_footage(g_array_index(sources, VsDatasetSource, i).folder);
    if (!applies)
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("The options that choose frames are for videos, and none is named"));
    return applies ? vs_read_cut_options(error) : NULL;
}

static gboolean import(VsCall *call, VsImportJobNew new_job, GError **error)
{
    g_autoptr(GArray) sources = read_sources(error);
    g_autoptr(VsSelection) selection = sources ? read_selection(sources, error) : NULL;
    g_autoptr(VsJob) job =
        selection ? new_job(call->operands[0], (VsDatasetSource *)sources->data, sources->len)
                  : NULL;

    for (guint i = 0; job && i < sources->len; i++)
        vs_import_job_select(job, i, selection);
    if (job && classes)
        vs_import_job_add_edits(job, vs_edits_new(vs_edit_classes_from(classes)));
    if (!job || !vs_terminal_run(job, error))
        return FALSE;
    vs_tell_project(call, vs_import_job_result(job));
    return TRUE;
}

static gboolean run_new(VsCall *call, GError **error)
{
    return vs_require(folders[VS_SYNTHETIC], "--synthetic PATH", error) &&
           vs_require(folders[VS_REAL], "--real PATH", error) &&
           import(call, vs_new_project_job_new, error);
}

static gboolean run_add(VsCall *call, GError **error)
{
    gboolean adds_frames = folders[VS_SYNTHETIC] || folders[VS_REAL] || masks[VS_SYNTHETIC] ||
                           masks[VS_REAL] || split || classes;

    if (direction && !vs_require(translated, "--translated DIR", error))
        return FALSE;
    if (run_folder && (translated || adds_frames))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--run-folder goes with no other option than --run. Add frames first"));
    if (run_folder)
        return vs_add_run(call, run_folder, run_name, error);
    if ((translated || run_name) && adds_frames)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--translated and --run go with no other option. Add frames first"));
    if (translated || run_name)
        return vs_add_translated(call, translated, run_name, direction, error);
    return (folders[VS_SYNTHETIC] ||
            vs_require(folders[VS_REAL], "--synthetic|--real PATH", error)) &&
           import(call, vs_add_job_new, error);
}

const VsCommand vs_new_command = {
    .name = "new",
    .operands = "PROJECT",
    .required = "--synthetic PATH --real PATH",
    .summary = N_("Makes a project from renders and real frames"),
    .options = options + ONLY_FOR_ADD,
    .more_options = vs_cut_options,
    .run = run_new,
};

const VsCommand vs_add_command = {
    .name = "add",
    .operands = "PROJECT",
    .required = "--synthetic|--real PATH | --translated DIR --run NAME | --run-folder DIR",
    .summary = N_("Adds frames, a copied run or another tool’s translations, or reads them afresh"),
    .options = options,
    .more_options = vs_cut_options,
    .run = run_add,
};
