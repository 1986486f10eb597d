/* Questions that, once accepted, have the study train something that comes of a trained run. They
 * appear in the window of `widget`. */
#pragma once

#include "ui/model/study.h"

void vs_ask_to_extend(GtkWidget *widget, VsStudy *study, VsRunSnapshot *run);
void vs_ask_to_replay(GtkWidget *widget, VsStudy *study, VsRunSnapshot *run);
/* Makes a finished run of the checkpoint of that step. */
void vs_ask_to_keep(GtkWidget *widget, VsStudy *study, VsRunSnapshot *run, int step);
