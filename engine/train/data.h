/* What a trainer learns from. It knows no files: frames come through a callback. */
#pragma once

#include "engine/base/image.h"

enum { VS_MAX_SHARED_CLASSES = 64 };

typedef struct {
    VsImage *image;
    /* NULL if the frame has none. Of the image's size; a value below `shared_classes` means the
     * same class in both domains. One that is not below `label_classes` either means no class. */
    VsMask *mask;
    VsBox box; /* the part to train on: the field of view, or the whole image */
} VsTrainingFrame;

typedef struct {
    guint count;
    /* Fills `frame`, whose image and mask the caller then owns. Runs on any thread, also on
     * several at once, and must give the same result for an index every time. */
    gboolean (*load)(gpointer data, guint index, VsTrainingFrame *frame, GError **error);
    gpointer data;
} VsDomain;

typedef struct {
    VsDomain source; /* translated from */
    VsDomain target; /* whose look is learned */
    /* The number of classes that both domains label, or 0 if masks are not to be used. */
    int shared_classes;

    /* For +mask: the number of classes that it holds, or 0 if the source has no masks. */
    int label_classes;
    /* The target's frames that have masks of those classes. There may be none. */
    VsDomain lessons;

    VsDomain clean; /* real frames without artifacts, if vs_settings_need_clean_frames() */
} VsTrainingData;
