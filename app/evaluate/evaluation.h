/* One evaluation under way: what it compares, on which frames, and what all of its parts share.
 * Only app/evaluate includes this. */
#pragma once

#include "app/distortion/scores.h"
#include "app/evaluate/cases.h"
#include "app/evaluate/evaluate.h"
#include "app/evaluate/sample.h"
#include "app/jobs/observing.h"
#include "app/jobs/translations.h"
#include "app/navigate/depth-net.h"
#include "app/segment/stored.h"

typedef struct VsMarks VsMarks;

/* A run, or the frames as they are. */
typedef struct {
    const char *run; /* NULL for the latter */
    const char *title;
    VsTranslations *translations;
    VsNumbering *numbering; /* the evaluation's numbers, with the edits of these translations */
    char *edits;            /* as vs_numbering_list_edits() */
    VsScores *scores;       /* NULL unless they are current */
} VsContender;

typedef struct {
    VsJob *job;
    VsEngine *engine; /* NULL when a stored report is only being checked */
    gboolean
        choosing; /* among many runs: their models are loaded in turn, and no intervals shown */
    VsEvaluateOptions options;
    VsReport *report;

    VsProject *project;
    VsProjectSnapshot *snapshot;
    VsNumbering *numbering;
    VsSegmenter *segmenter;
    GPtrArray *contenders; /* VsContender: the baseline first, if there is one */

    /* Any of these but the first may have no frames. The last two are NULL without eval-2. */
    VsSample *renders;  /* held out if any are, and translated by every run */
    VsSample *labelled; /* the same of the renders that have masks */
    VsSample *real;     /* what they should look like */
    VsSample *teaching; /* labelled renders of the train split */
    VsSample *patients; /* labelled real frames that no segmenter learns from */

    /* In the direction to-virtual, `real` is translated and should look like `renders`. Nothing
     * about masks, classes or the segmenter is set then, and these are instead. */
    VsCases *cases;
    VsDepthNet *depth_net;
    VsMarks *marks;
} VsEvaluation;

/* The frames that the runs translate, and those that they should then look like. */
static inline VsSample *vs_evaluation_inputs(const VsEvaluation *evaluation)
{
    return evaluation->report->to_virtual ? evaluation->real : evaluation->renders;
}

static inline VsSample *vs_evaluation_targets(const VsEvaluation *evaluation)
{
    return evaluation->report->to_virtual ? evaluation->renders : evaluation->real;
}

static inline VsDomainKind vs_evaluation_source(const VsEvaluation *evaluation)
{
    return evaluation->report->to_virtual ? VS_REAL : VS_SYNTHETIC;
}

/* Opens the runs and chooses the frames. `options` is as from vs_evaluate_options_to_json(). */
VsEvaluation *vs_evaluation_new(VsJob *job, VsEngine *engine, const char *project_folder,
                                const char *const *runs, JsonObject *options, GError **error);
void vs_evaluation_free(VsEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsEvaluation, vs_evaluation_free)

/* Fails unless `identity`, of its model as that is now, is still that of its translations. */
gboolean vs_contender_check_unchanged(const VsContender *contender, const char *identity,
                                      GError **error);
/* Gives each run the distortion scores that it has stored, if they are current. */
void vs_evaluation_read_scores(VsEvaluation *evaluation);
/* The class number of each of the segmenter's planes, as text: which classes count as one. */
char *vs_evaluation_planes(const VsEvaluation *evaluation);
/* The identity of each thing that the figures come from, under a name for people. */
JsonObject *vs_evaluation_sources(const VsEvaluation *evaluation);

/* "Standard protocol" or the like, which every table's begins with. */
const char *vs_evaluation_protocol(const VsEvaluation *evaluation);
/* Adds a sentence to the report. It may hold no path, and no name of a real video. */
void vs_evaluation_note(VsEvaluation *evaluation, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives a table a column for each contender. */
void vs_evaluation_add_columns(const VsEvaluation *evaluation, VsScoreTable *table);
/* Says how a table was made. It takes `protocol`, and adds what intervals come of `units`. */
void vs_score_table_explain(const VsEvaluation *evaluation, VsScoreTable *table,
                            const VsSample *sample, guint units, char *protocol);

/* Each part of an evaluation does without what it cannot have. This makes `missing` and `cause`,
 * which it takes, the table's. It fails instead if the cause is that the job was cancelled. */
gboolean vs_score_table_go_without(VsScoreTable *table, const char *missing, GError *cause,
                                   GError **error);
/* Whether the project has real masks that share so many classes with the synthetic ones. If not,
 * the table says what is missing. */
gboolean vs_evaluation_has_lessons(const VsEvaluation *evaluation, guint fewest_classes,
                                   VsScoreTable *table);

static inline VsContender *vs_contender(const VsEvaluation *evaluation, guint index)
{
    return evaluation->contenders->pdata[index];
}

static inline const VsClass *vs_plane_class(const VsEvaluation *evaluation, guint plane)
{
    return evaluation->segmenter->lessons->classes->pdata[plane];
}

/* The tables that need no more than this. */
void vs_add_distortion_table(VsEvaluation *evaluation);
gboolean vs_add_downstream_table(VsEvaluation *evaluation, GError **error);
/* The plane of the class that eval-2 is to segment by itself, or VS_NO_PLANE for all classes. Fails
 * with VS_ERROR_INVALID_SETTING. */
gboolean vs_downstream_class(const VsEvaluation *evaluation, guint32 *plane, GError **error);
gboolean vs_add_examples(VsEvaluation *evaluation, GError **error);
