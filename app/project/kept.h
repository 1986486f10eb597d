/* Translations that a person has judged, edited or been sent. Verdicts and edits refer to one by
 * its id, and its pixels lie in objects/, so further training moves nothing onto a new picture.
 * None is ever forgotten: one whose frame or run has gone is only not found until that is back.
 * Every function that takes a GError waits on the disk, and needs no engine. */
#pragma once

#include "app/jobs/translations.h"
#include "app/project/project.h"

typedef struct {
    gint64 id; /* lasting; a later picture has a higher one */
    const VsFrame *frame;
    char *object;        /* for vs_object_read_image() */
    char *origin;        /* see vs_kept_origin() */
    gboolean is_current; /* the translations that the set was read for still give this picture */
} VsKept;

/* The kept pictures of one run. It never changes, so any thread may read it. */
typedef struct VsKeptSet VsKeptSet;

/* `translations` are that run's, or NULL for its newest. */
VsKeptSet *vs_kept_read(const char *project_folder, VsProjectSnapshot *snapshot, const char *run,
                        const VsTranslations *translations, GError **error);
void vs_kept_unref(VsKeptSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsKeptSet, vs_kept_unref)

/* The domain whose frames the run translates. */
VsDomainKind vs_kept_source(const VsKeptSet *set);

/* Each gives NULL if there is none. `frame` is one of the set's snapshot. */
const VsKept *vs_kept_find(const VsKeptSet *set, gint64 id);
const VsKept *vs_kept_current(const VsKeptSet *set, const VsFrame *frame);
/* VsKept, oldest first. */
const GPtrArray *vs_kept_of_frame(const VsKeptSet *set, const VsFrame *frame);

VsImage *vs_kept_read_image(const VsKeptSet *set, const VsKept *kept, GError **error);
/* The same, but a lost or damaged file is made again if `translations` give its very pixels. */
VsImage *vs_kept_recover_image(const VsKeptSet *set, const VsKept *kept,
                               VsTranslations *translations, GError **error);

/* What tells the picture that `translations` give for `frame` from any other: the model's checksum,
 * or that of another tool's file. */
char *vs_kept_origin(const VsTranslations *translations, const VsFrame *frame, GError **error);
/* Keeps `image`, which came from `origin`, and returns its id, or 0 on failure. If the run has that
 * frame from that origin already, or with those very pixels, that picture's id is returned. */
gint64 vs_kept_add(const VsKeptSet *set, const VsFrame *frame, const char *origin,
                   const VsImage *image, GError **error);
