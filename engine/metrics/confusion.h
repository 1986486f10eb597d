/* How often each true class was taken for each other, and the scores of a segmentation that follow
 * from that. Scores are shares from 0 to 1, or NAN where nothing was counted. */
#pragma once

#include "engine/base/image.h"

typedef struct {
    int classes;
    guint64 counts[]; /* a row for each true class, a column for each predicted one */
} VsConfusion;

VsConfusion *vs_confusion_new(int classes);
void vs_confusion_free(VsConfusion *confusion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsConfusion, vs_confusion_free)

/* The masks have one size. A true value from `classes` up means no class, and is passed over.
 * Predictions are all below `classes`. */
void vs_confusion_count(VsConfusion *confusion, const VsMask *truth, const VsMask *predicted);
/* Both have as many classes. */
void vs_confusion_add(VsConfusion *sum, const VsConfusion *part);

guint64 vs_confusion_at(const VsConfusion *confusion, int truth, int predicted);
/* The pixels that truly are of a class. */
guint64 vs_confusion_pixels(const VsConfusion *confusion, int class);

/* NAN for a class that the truth lacks. */
double vs_confusion_recall(const VsConfusion *confusion, int class);
double vs_confusion_iou(const VsConfusion *confusion, int class);
/* NAN for a class that truth and prediction both lack. */
double vs_confusion_dice(const VsConfusion *confusion, int class);

double vs_confusion_pixel_accuracy(const VsConfusion *confusion);
/* Means of recall and of IoU over the classes that the truth holds. */
double vs_confusion_class_accuracy(const VsConfusion *confusion);
double vs_confusion_mean_iou(const VsConfusion *confusion);
