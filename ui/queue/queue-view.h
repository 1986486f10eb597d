/* The Train page's Queue view: the queue beside its sweeps. */
#pragma once

#include "ui/model/study.h"

GtkWidget *vs_queue_view_new(VsStudy *study);
