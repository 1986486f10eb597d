/* What the window shows while no project is open. */
#pragma once

#include <adwaita.h>

#include "app/jobs/job.h"

#define VS_TYPE_WELCOME_PAGE (vs_welcome_page_get_type())
G_DECLARE_FINAL_TYPE(VsWelcomePage, vs_welcome_page, VS, WELCOME_PAGE, AdwBin)

/* Where the sample project is, or would be. */
char *vs_sample_folder(void);
