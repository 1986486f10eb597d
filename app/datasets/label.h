/* How a frame's mask comes out of its files: what VsFrame's `label` says. */
#pragma once

#include "app/datasets/dataset.h"

/* Projects store these numbers. */
typedef enum {
    VS_LABEL_NUMBERS, /* a picture; each step's `from` is a value to be replaced */
    VS_LABEL_COLORS,  /* the same by colour; colours without a step become the background */
    VS_LABEL_PARTS,   /* each step's `name` leads from the file's folder to a binary picture */
    VS_LABEL_LABELME, /* each step's `name` is that of some shapes */
    VS_LABEL_COCO,    /* each step says where in the file an annotation lies */
    VS_LABEL_YOLO,    /* each step's `from` is a class's index plus 1 */
    VS_LABEL_KIND_COUNT,
} VsLabelKind;

typedef struct {
    guint32 value; /* of the class that it gives */
    guint32 from, length, checksum;
    const char *name;
} VsLabelStep;

/* Gives `frame` its `mask_path` and `label`. `steps` holds VsLabelStep. `size` is the one that the
 * labels were drawn for, or zeros. */
void vs_frame_set_label(VsFrame *frame, const char *path, VsLabelKind kind, guint32 background,
                        VsSize size, const GArray *steps);
GArray *vs_label_steps_new(void);
/* By which a changed file is noticed. White space does not count. */
guint32 vs_label_checksum(const char *text, gsize length);

/* The mask of `frame`, with or without a `label`, in the frame's size. */
VsMask *vs_label_read(const VsFrame *frame, VsMaskFormat *format, GError **error);
