/* One domain's frames as a grid of thumbnails. */
#pragma once

#include "ui/model/frame-list.h"
#include "ui/model/study.h"

#define VS_TYPE_DOMAIN_VIEW (vs_domain_view_get_type())
G_DECLARE_FINAL_TYPE(VsDomainView, vs_domain_view, VS, DOMAIN_VIEW, GtkBox)

/* `options` is as for vs_frame_tile_factory_new(). The signal "folder-dropped" carries a path, and
 * "frame-activated" a VsFrameItem. */
VsDomainView *vs_domain_view_new(VsDomainKind domain, GObject *options);
/* `frames` are those of the study's snapshot that are to be seen. */
void vs_domain_view_show(VsDomainView *self, VsStudy *study, GPtrArray *frames);
/* The frame that has the focus, or NULL. */
VsFrameItem *vs_domain_view_get_focus(VsDomainView *self);
