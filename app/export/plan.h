/* What goes into an export, under which classes, and what is left out. */
#pragma once

#include "app/distortion/filter.h"
#include "app/export/picks.h"
#include "app/project/numbering.h"

typedef struct VsExportFormat VsExportFormat;

typedef struct {
    const VsExportFormat *format;
    gboolean with_real;        /* the real frames that have a label go in too, as recorded */
    gboolean with_out_of_body; /* even those that may show the operating room */
    VsDistortionFilter filter;
    VsReviewFilter review;
} VsExportOptions;

typedef struct {
    const VsFrame *frame;
    gboolean translated;      /* or else exported as it was recorded */
    gboolean real;            /* it shows a patient, translated or not */
    const char *name, *group; /* in the export; NULL until vs_export_name_items() */
    gboolean has_label, has_depth;
    VsPicked pick;       /* one that is not translated has only an `edit` */
    gboolean relabelled; /* since its verdict; FALSE until vs_export_find_relabelled() */
} VsExportItem;

typedef struct {
    char *name;         /* of the frame's file, or of one that never became a frame */
    const char *reason; /* such as vs_problem_kind_name() gives */
    char *cause;        /* a phrase for the user */
    gboolean real;      /* its name must not leave the project */
} VsExportOmission;

typedef struct {
    guint frames, masks, edits, depths, poses;
    guint translated, real; /* a real frame's translation is both */
    guint splits[VS_SPLIT_COUNT];
    /* Of the translations that go in. Under VS_CHOICE_NONE are those that nobody reviewed. */
    guint verdicts[VS_CHOICE_UNSURE + 1];
    guint earlier;  /* pictures from earlier in the run, in place of the newest */
    guint replaced; /* new pictures of frames whose earlier picture has a verdict */
    guint relabelled, unused_edits;
    /* Of those left out. */
    guint rejected, unsure, unreviewed;
} VsExportCounts;

typedef struct {
    VsProjectSnapshot *snapshot;
    VsExportOptions options;
    char *run;
    VsDomainKind source; /* whose frames it translates */
    VsPicks *picks;      /* the run's */
    VsNumbering *numbering;
    VsScores *scores;      /* the run's, or NULL */
    const VsClass *marked; /* of `numbering`: what distorted pixels become; else NULL */
    GArray *items;         /* VsExportItem: the translations, and then recorded frames */
    GPtrArray *left_out;   /* VsExportOmission */
    GStringChunk *names;
} VsExportPlan;

/* It reads no file. `picks` and `scores` are of that snapshot. `scores` may be NULL unless the
 * filter is on, and `picks` in a plan that is only shown. */
VsExportPlan *vs_export_plan_new(VsProjectSnapshot *snapshot, const char *run, VsDomainKind source,
                                 VsExportOptions options, VsPicks *picks, VsScores *scores);
void vs_export_plan_free(VsExportPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsExportPlan, vs_export_plan_free)

static inline VsExportItem *vs_export_plan_item(const VsExportPlan *plan, guint index)
{
    return &g_array_index(plan->items, VsExportItem, index);
}

/* Whether real frames are asked for, translated or not. */
static inline gboolean vs_export_plan_takes_real(const VsExportPlan *plan)
{
    return plan->source == VS_REAL || plan->options.with_real;
}

VsExportCounts vs_export_plan_count(const VsExportPlan *plan);

/* The scores of the picture that is exported, or NULL. */
const VsScoredFrame *vs_export_plan_scored(const VsExportPlan *plan, const VsExportItem *item);

/* Lists the file `path` as left out. `reason` is static. */
void vs_export_plan_omit(VsExportPlan *plan, const char *path, gboolean real, const char *reason,
                         const char *cause);

/* The label that is exported for an item, in the plan's numbering. Runs on any thread. */
VsMask *vs_export_plan_read_mask(const VsExportPlan *plan, const VsExportItem *item,
                                 VsMaskFormat *format, GError **error);
