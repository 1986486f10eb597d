/* The tables that are made from the translations themselves. They look at each one together, so
 * that no frame is translated twice. */
#pragma once

#include "app/evaluate/evaluation.h"

typedef struct VsViewer VsViewer;

/* The start of a larger struct. Each contender in turn is begun, seen unless its figures were
 * recalled, and ended. */
struct VsViewer {
    const VsSample *sample;
    /* Whether it has to see the contender's translations. */
    gboolean (*begin)(VsViewer *viewer, const VsContender *contender);
    /* On several threads at once. `index` is the frame's in `sample`. */
    gboolean (*see)(VsViewer *viewer, guint index, const VsImage *image, GError **error);
    /* Fills the table's column. */
    gboolean (*end)(VsViewer *viewer, guint column, gboolean seen, GError **error);
    void (*free)(VsViewer *viewer);
};

/* Each adds its table, and a viewer to `viewers` unless the table says what is missing. */
gboolean vs_add_consistency_viewer(VsEvaluation *evaluation, GPtrArray *viewers, GError **error);
gboolean vs_add_realism_viewer(VsEvaluation *evaluation, GPtrArray *viewers, GError **error);
/* These two need neither masks nor a network. The second needs real frames, or adds nothing. */
void vs_add_edge_viewer(VsEvaluation *evaluation, GPtrArray *viewers);
void vs_add_look_viewer(VsEvaluation *evaluation, GPtrArray *viewers);

/* An array that owns its viewers. */
GPtrArray *vs_viewers_new(void);
gboolean vs_viewers_run(VsEvaluation *evaluation, GPtrArray *viewers, GError **error);
