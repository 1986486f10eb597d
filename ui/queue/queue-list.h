/* The queue's entries, with what starts, stops and edits it. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_QUEUE_LIST (vs_queue_list_get_type())
G_DECLARE_FINAL_TYPE(VsQueueList, vs_queue_list, VS, QUEUE_LIST, GtkBox)

GtkWidget *vs_queue_list_new(VsStudy *study);
