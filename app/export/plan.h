/* What goes into an export, under which classes, and what is left out. */
#pragma once

#include "app/distortion/filter.h"
#include "app/project/numbering.h"

typedef struct VsExportFormat VsExportFormat;

typedef struct {
    const VsExportFormat *format;
    gboolean with_real;        /* the real frames that have a label go in too */
    gboolean with_out_of_body; /* even those that may show the operating room */
    VsDistortionFilter filter;
} VsExportOptions;

typedef struct {
    const VsFrame *frame;
    gboolean translated;      /* or else exported as it was recorded */
    gboolean real;            /* it shows a patient, translated or not */
    const char *name, *group; /* in the export; NULL until vs_export_name_items() */
    gboolean has_depth;
} VsExportItem;

typedef struct {
    char *name;         /* of the frame's file, or of one that never became a frame */
    const char *reason; /* such as vs_problem_kind_name() gives */
    char *cause;        /* a phrase for the user */
    gboolean real;      /* its name must not leave the project */
} VsExportOmission;

typedef struct {
    guint frames, masks, real, depths, poses;
    guint splits[VS_SPLIT_COUNT];
} VsExportCounts;

typedef struct {
    VsProjectSnapshot *snapshot;
    VsExportOptions options;
    VsNumbering *numbering;
    VsScores *scores;      /* the run's, or NULL */
    const VsClass *marked; /* of `numbering`: what distorted pixels become; else NULL */
    GArray *items;         /* VsExportItem: the synthetic frames, and then the real ones */
    GPtrArray *left_out;   /* VsExportOmission */
    GStringChunk *names;
} VsExportPlan;

/* It reads no file. `scores` are of that snapshot, and may be NULL unless the filter is on. */
VsExportPlan *vs_export_plan_new(VsProjectSnapshot *snapshot, VsExportOptions options,
                                 VsScores *scores);
void vs_export_plan_free(VsExportPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsExportPlan, vs_export_plan_free)

static inline VsExportItem *vs_export_plan_item(const VsExportPlan *plan, guint index)
{
    return &g_array_index(plan->items, VsExportItem, index);
}

VsExportCounts vs_export_plan_count(const VsExportPlan *plan);

/* Lists the file `path` as left out. `reason` is static. */
void vs_export_plan_omit(VsExportPlan *plan, const char *path, gboolean real, const char *reason,
                         const char *cause);

/* The label that is exported for an item, in the plan's numbering. Runs on any thread. */
VsMask *vs_export_plan_read_mask(const VsExportPlan *plan, const VsExportItem *item,
                                 VsMaskFormat *format, GError **error);
