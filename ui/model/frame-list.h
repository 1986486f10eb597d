/* Frames of a project as a list model, which makes an object only for a row that is asked for. */
#pragma once

#include "app/project/project.h"

#define VS_TYPE_FRAME_ITEM (vs_frame_item_get_type())
G_DECLARE_FINAL_TYPE(VsFrameItem, vs_frame_item, VS, FRAME_ITEM, GObject)

/* It never changes, and keeps its frame alive, so a worker may hold one. */
struct _VsFrameItem {
    GObject parent_instance;
    VsProject *project;
    VsProjectSnapshot *snapshot;
    VsDomainKind domain;
    const VsFrame *frame;
};

#define VS_TYPE_FRAME_LIST (vs_frame_list_get_type())
G_DECLARE_FINAL_TYPE(VsFrameList, vs_frame_list, VS, FRAME_LIST, GObject)

VsFrameList *vs_frame_list_new(VsProject *project, VsProjectSnapshot *snapshot,
                               VsDomainKind domain);
/* Shows `frames` of a newer snapshot instead, so that a view keeps its place. */
void vs_frame_list_replace(VsFrameList *self, VsProjectSnapshot *snapshot, GPtrArray *frames);
