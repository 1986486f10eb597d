/* Telling from its name and place which synthetic frame another tool's picture translates. */
#pragma once

#include "app/datasets/dataset.h"

#include <gio/gio.h>

typedef struct {
    const VsFrame *frame;
    char *path;
} VsPairing;

typedef struct {
    GArray *pairs;        /* VsPairing, in the order of the frames, with none twice */
    GPtrArray *unmatched; /* VsProblem: pictures that are not used, and why */
    guint companions;     /* pictures that are no translation, such as CycleGAN's real_A */
    guint namesakes;      /* pairs whose file is named as other frames' files are too */
} VsMatching;

/* `folder` is absolute, and `frames` holds VsFrame. It reads no picture. */
VsMatching *vs_match_translations(const char *folder, const GPtrArray *frames,
                                  GCancellable *cancellable, GError **error);
void vs_matching_free(VsMatching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsMatching, vs_matching_free)

/* Takes `cause`. */
void vs_matching_reject(VsMatching *matching, const char *path, char *cause);
