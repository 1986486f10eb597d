/* What the judge's signals share. Classes are indices into the numbering. */
#pragma once

#include "app/jobs/job.h"
#include "app/jobs/observing.h"
#include "app/project/numbering.h"
#include "app/segment/stored.h"
#include "engine/distortion/calibration.h"
#include "engine/distortion/cells.h"
#include "engine/distortion/distortion.h"

typedef struct {
    VsJob *job;
    VsEngine *engine;
    const VsTeam *team; /* that shares its work */
    const VsNumbering *numbering;
    int classes;
    guint threads;
    VsSize picture_size, map_size;
} VsCourt;

/* A picture to be judged. */
typedef struct {
    VsImage *picture;    /* at `picture_size` */
    VsMask *fine_labels; /* likewise */
    VsMask *labels;      /* at `map_size` */
    VsPlanes *structure; /* not yet calibrated; NULL for a real frame */
    VsCells *cells;      /* once the features have learned from it */
} VsExhibit;

/* `source` is NULL for a real frame. */
VsExhibit *vs_exhibit_new(const VsCourt *court, const VsFrame *frame, const VsImage *source,
                          const VsImage *picture, GError **error);
void vs_exhibit_free(VsExhibit *exhibit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsExhibit, vs_exhibit_free)

/* The index of the class of that number, or VS_DISTORTION_NO_CLASS if it is ignored. */
guint32 vs_court_class(const VsCourt *court, guint32 number);
/* A mask of numbers as such indices, at `size`. */
VsMask *vs_court_labels(const VsCourt *court, const VsMask *numbers, VsSize size, GError **error);
/* Fails if there are more classes than a court can judge. */
gboolean vs_court_check_classes(const VsNumbering *numbering, GError **error);
/* Runs `work` for each index on the court's threads. */
gboolean vs_court_spread(const VsCourt *court, const char *activity, guint count,
                         gboolean (*work)(guint index, gpointer data, GError **error),
                         gpointer data, GError **error);
/* Takes `cause`, and fails with it unless it is of a file that cannot be read. */
gboolean vs_pass_over_bad_file(GError *cause, GError **error);

/* The signals that know classes. Where one cannot be had, it says why in a note and is NULL with no
 * error. Their measures have a plane for each rival. */

typedef struct VsSegmenterSignal VsSegmenterSignal;

VsSegmenterSignal *vs_segmenter_signal_new(const VsCourt *court, VsProject *project,
                                           VsProjectSnapshot *snapshot, GError **error);
/* The same of a ready segmenter, which it takes over, calibrated on at most `frames`. */
VsSegmenterSignal *vs_segmenter_signal_of(const VsCourt *court, VsSegmenter *segmenter,
                                          guint frames, GError **error);
void vs_segmenter_signal_free(VsSegmenterSignal *signal);
VsPlanes *vs_segmenter_measure(const VsSegmenterSignal *signal, const VsExhibit *exhibit,
                               GError **error);
/* The same in two parts. The logits have the segmenter's own planes. */
VsPlanes *vs_segmenter_logits(const VsSegmenterSignal *signal, const VsImage *picture,
                              GError **error);
VsPlanes *vs_segmenter_rivals(const VsSegmenterSignal *signal, const VsPlanes *planes,
                              const VsMask *labels);
const VsCalibration *vs_segmenter_calibration(const VsSegmenterSignal *signal);

typedef struct VsFeatureSignal VsFeatureSignal;

/* Gives each VsExhibit its cells, and uses up its `fine_labels`. */
VsFeatureSignal *vs_feature_signal_new(const VsCourt *court, const GPtrArray *exhibits,
                                       GError **error);
void vs_feature_signal_free(VsFeatureSignal *signal);
VsPlanes *vs_feature_measure(const VsFeatureSignal *signal, const VsExhibit *exhibit,
                             GError **error);
const VsCalibration *vs_feature_calibration(const VsFeatureSignal *signal);
