/* Phrases that more than one page uses. All are translated, and none is markup. */
#pragma once

#include "app/jobs/doctor.h"
#include "app/project/project.h"

/* Adds to a line whose parts have dots between them. */
void vs_append_part(GString *line, const char *format, ...) G_GNUC_PRINTF(2, 3);

const char *vs_domain_title(VsDomainKind domain);
const char *vs_split_title(VsSplit split);
/* Such as "Left Out", or NULL for an ordinary frame. */
const char *vs_frame_state_text(const VsFrame *frame, VsDomainKind domain);
/* Also of "method" and "preset". */
const char *vs_setting_title(const char *name);
char *vs_frame_count_text(guint frames, guint masks);
/* What a preset is good for. `paper_seconds` is 0 while it is unknown. */
char *vs_preset_text(const char *preset, double paper_seconds);
char *vs_device_text(const VsBackendInfo *backend);
/* What computes, and why CUDA does not. NULL while `machine` is. */
char *vs_machine_text(const VsDoctorReport *machine);
/* With ~ for the home folder. */
char *vs_path_text(const char *path);
