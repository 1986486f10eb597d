/* What is learned about a folder on the way to its dataset. Only app/datasets uses it. */
#pragma once

#include "app/datasets/finder.h"
#include "app/datasets/scan.h"

typedef enum {
    VS_ROLE_FRAME,
    VS_ROLE_MASK,
    VS_ROLE_DEPTH,
    VS_ROLE_OTHER,      /* belongs to the dataset, and is passed over */
    VS_ROLE_OTHER_HALF, /* a frame of the other domain */
    VS_ROLE_STRAY,      /* lies beside the folders of images and masks */
    VS_ROLE_FOREIGN,    /* of a format that is not read */
} VsRole;

typedef struct VsKnownRule VsKnownRule;

typedef struct {
    char *path;
    VsRole role;
    gboolean sure;           /* a frame, whatever it looks like */
    gboolean in_frames;      /* its folder's name says frames */
    const VsKnownRule *rule; /* that makes it a frame of a known layout */
} VsPicture;

typedef struct {
    VsDataset *dataset;
    VsScanOptions options;
    VsScanMonitor quiet; /* only cancels */
    VsFinder *finder;
    GPtrArray *pictures;  /* VsPicture, in natural order */
    GPtrArray *documents; /* paths */
    guint litter;

    GHashTable *unlabelled;  /* the VsFrames that are not expected to have a mask */
    GPtrArray *declared;     /* VsClass: what the layout says of the classes */
    guint from_layout;       /* how many of the first of those a known layout gave */
    GPtrArray *alternative;  /* the same under other values, which some copies of it use */
    gboolean complete;       /* any other value is a stray, and any mask in colour is wrong */
    gboolean renumbered;     /* so that files of class names no longer apply */
    gboolean masks_taken;    /* some mask pictures fit the frames */
    gboolean synthetic;      /* so that no frame can be out of body */
    gboolean has_background; /* a manifest gives `background` */
    guint32 background;      /* the value of pixels that no shape covers */
    char *class_file;        /* where the layout keeps its class names */
} VsSurvey;

void vs_survey_init(VsSurvey *survey, const VsScanOptions *options, GCancellable *cancellable);
void vs_survey_clear(VsSurvey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsSurvey, vs_survey_clear)

VsPicture *vs_survey_add_picture(VsSurvey *survey, const char *path, VsRole role);
/* The paths of the pictures of one role, and of the dataset's frames. Both are lent. */
GPtrArray *vs_survey_paths(const VsSurvey *survey, VsRole role);
GPtrArray *vs_survey_frame_paths(const VsSurvey *survey);
/* The folder of the masks that the user named, or NULL. */
const char *vs_survey_named_folder(const VsSurvey *survey);
/* Whether any frame has a label yet. */
gboolean vs_survey_has_labels(const VsSurvey *survey);

void vs_survey_note(VsSurvey *survey, const char *format, ...) G_GNUC_PRINTF(2, 3);
void vs_survey_report(VsSurvey *survey, VsProblemKind kind, const char *path, const GError *cause);
/* Fails with the question which of `choices`, values for the option that names masks, is meant. */
gboolean vs_survey_ask(const VsSurvey *survey, const GPtrArray *choices, GError **error);
