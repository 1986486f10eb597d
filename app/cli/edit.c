/* `leave-out`, `bring-back`, `relink` and `remove`. */
#include "app/cli/overview.h"

#include <glib/gi18n-lib.h>

static VsFrameChoice choice;
static char *from, *masks;

#define CHOICE_OPTIONS                                                                             \
    VS_REPEATED_OPTION("frame", &choice.frames, "NAME",                                            \
                       N_("A frame's name or file; may be repeated")),                             \
        VS_OPTION("list", &choice.list, "FILE", N_("A text file of such names, one a line")),      \
        VS_REPEATED_OPTION("group", &choice.groups, "NAME", N_("All frames of a video")),          \
        VS_REPEATED_OPTION("problem", &choice.problems, "KIND",                                    \
                           N_("All frames that are duplicate, out-of-body, missing-mask or "       \
                              "stray-value")),                                                     \
        VS_DOMAIN_OPTION

static const GOptionEntry leaving_options[] = {CHOICE_OPTIONS, G_OPTION_ENTRY_NULL};

static const GOptionEntry returning_options[] = {
    CHOICE_OPTIONS,
    VS_FLAG("all", &choice.all, N_("All frames that were left out")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry relink_options[] = {
    VS_OPTION("from", &from, "FOLDER",
              N_("The folder as the project has it; by default the missing ones")),
    VS_OPTION("masks", &masks, "DIR", N_("Where its masks are, if they have moved separately")),
    VS_DOMAIN_OPTION,
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry remove_options[] = {VS_DOMAIN_OPTION, G_OPTION_ENTRY_NULL};

static gboolean make(VsCall *call, VsEdit *edit, GError **error)
{
    g_autoptr(VsJob) job = vs_run_edits(call, vs_edits_new(edit), error);

    if (job)
        vs_tell_project(call, vs_import_job_result(job));
    return job != NULL;
}

static gboolean leave(VsCall *call, gboolean left_out, GError **error)
{
    return (choice.frames || choice.groups || choice.problems || choice.all ||
            vs_require(choice.list, "--frame|--list|--group|--problem", error)) &&
           vs_read_domain(&choice.domain, error) &&
           make(call, vs_edit_leave_out(&choice, left_out), error);
}

static gboolean run_leave_out(VsCall *call, GError **error)
{
    return leave(call, TRUE, error);
}

static gboolean run_bring_back(VsCall *call, GError **error)
{
    return leave(call, FALSE, error);
}

static gboolean run_relink(VsCall *call, GError **error)
{
    VsDomainKind domain;

    return vs_read_domain(&domain, error) &&
           make(call, vs_edit_relink(domain, from, call->operands[1], masks), error);
}

static gboolean run_remove(VsCall *call, GError **error)
{
    VsDomainKind domain;

    return vs_read_domain(&domain, error) &&
           make(call, vs_edit_remove(domain, call->operands[1]), error);
}

const VsCommand vs_leave_out_command = {
    .name = "leave-out",
    .operands = "PROJECT",
    .required = "--frame|--list|--group|--problem VALUE",
    .summary = N_("Leaves frames out of training and export"),
    .options = leaving_options,
    .run = run_leave_out,
};

const VsCommand vs_bring_back_command = {
    .name = "bring-back",
    .operands = "PROJECT",
    .required = "--all | --frame|--list|--group|--problem VALUE",
    .summary = N_("Brings back frames that were left out"),
    .options = returning_options,
    .run = run_bring_back,
};

const VsCommand vs_relink_command = {
    .name = "relink",
    .operands = "PROJECT FOLDER",
    .summary = N_("Points a project to the folder where its frames are now"),
    .options = relink_options,
    .run = run_relink,
};

const VsCommand vs_remove_command = {
    .name = "remove",
    .operands = "PROJECT FOLDER",
    .summary = N_("Takes a folder out of a project, and leaves its files alone"),
    .options = remove_options,
    .run = run_remove,
};
