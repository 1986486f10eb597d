/* One picture's mask, opened to be edited. Every function that takes a GError waits on the disk,
 * and one thread at a time may call them. */
#pragma once

#include "app/annotate/palette.h"
#include "app/project/kept.h"

#define VS_SHEET_ERROR (vs_sheet_error_quark())
GQuark vs_sheet_error_quark(void);

enum { VS_SHEET_ERROR_OVERTAKEN }; /* someone else has changed the mask since it was opened */

typedef struct {
    VsProject *project;
    VsProjectSnapshot *snapshot;
    const VsFrame *frame;
    VsImage *picture;
    VsPalette *palette;
    VsMask *original;         /* in inks; all ignored if the frame has no mask */
    VsMask *mask;             /* as it was when it was opened */
    VsAnnotation *annotation; /* likewise; NULL if it had none */
    gboolean is_earlier;      /* a translation that its run no longer gives */

    char *stamp;

    /* For storing. */
    VsKeptSet *set;
    char *origin;
    gint64 kept, revision;
    GBytes *basis;
} VsSheet;

/* The picture whose mask is wanted. */
typedef struct {
    const char *run;      /* which translated the render; NULL for a real frame */
    VsImage *picture;     /* may be NULL, unless a model made it */
    const char *identity; /* of the translations that it is one of */
} VsSubject;

/* If an export would take an earlier translation for its edit, that one is opened. */
VsSheet *vs_sheet_open(VsProject *project, VsProjectSnapshot *snapshot, const VsFrame *frame,
                       const VsSubject *subject, GError **error);
/* Whether nobody has edited the frame since it was opened. It waits on the disk. */
gboolean vs_sheet_is_fresh(const VsSheet *sheet);
VsSheet *vs_sheet_ref(VsSheet *sheet);
void vs_sheet_unref(VsSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSheet, vs_sheet_unref)

typedef struct {
    VsAuthorship authorship; /* VS_AS_SOURCE removes the annotation */
    const char *author;
    const char *action; /* a word for the record, such as "brush" */
    gboolean overrule;  /* whatever someone else has stored meanwhile */
} VsStep;

/* Once this succeeds, `mask`, which is in inks, has reached the disk. It is spoilt in any case. */
gboolean vs_sheet_store(VsSheet *sheet, VsMask *mask, VsStep step, GError **error);

/* The name of the user's account. */
char *vs_default_author(void);

/* Removes these VsAnnotation, or if `accept` makes proposals of them accepted. All or nothing: it
 * fails if one has changed since its snapshot. */
gboolean vs_annotations_settle(VsProject *project, const GPtrArray *annotations, gboolean accept,
                               const char *author, GError **error);

/* A new snapshot if masks have been edited since `snapshot`; else NULL, which is no failure. */
VsProjectSnapshot *vs_snapshot_catch_up(VsProject *project, const VsProjectSnapshot *snapshot,
                                        GError **error);

typedef void (*VsStepVisitor)(const char *author, gint64 time, const char *action, gpointer data);
/* Oldest first. */
gboolean vs_annotation_visit_steps(VsProject *project, const VsAnnotation *annotation,
                                   VsStepVisitor visit, gpointer data, GError **error);
