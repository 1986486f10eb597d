/* How the commands describe a project, and what those that edit one share. */
#pragma once

#include "app/cli/command.h"
#include "app/jobs/import.h"

/* The value of --domain, which is one option of several commands. */
extern char *vs_domain_option;

#define VS_DOMAIN_OPTION                                                                           \
    VS_OPTION("domain", &vs_domain_option, "NAME", N_("Only this domain: synthetic or real"))

gboolean vs_read_domain(VsDomainKind *domain, GError **error);
/* Makes `edits` in the project that the call names, and returns the finished job. Takes `edits`,
 * which may be empty. */
VsJob *vs_run_edits(VsCall *call, GPtrArray *edits, GError **error);
const char *vs_domain_heading(VsDomainKind domain);

/* Its folders, frames, classes and problems. */
void vs_tell_project(VsCall *call, const VsImportResult *result);
/* Both domains' class shares side by side, and the notes on the project. */
void vs_tell_matches(VsCall *call, const VsProjectSnapshot *snapshot);
/* `inspect` on a project. */
gboolean vs_inspect_project(VsCall *call, GError **error);
