/* Whether a folder's frames come with masks, depth or poses, with hardly a picture read. */
#pragma once

#include <glib.h>

typedef enum {
    VS_COMPANIONS_NONE,
    VS_COMPANIONS_OWN,
    VS_COMPANIONS_OUTSIDE, /* masks or depth lie beside the folder, as for set/images */
} VsCompanions;

/* Fails as a scan would, such as when it is not clear which masks are meant. */
gboolean vs_companions_find(const char *folder, VsCompanions *companions, GError **error);
