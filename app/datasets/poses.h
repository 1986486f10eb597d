/* Tables of camera poses. */
#pragma once

#include "app/datasets/dataset.h"
#include "app/datasets/text.h"

typedef enum {
    VS_POSES_NAMED_ROWS, /* a frame's name, then 3 rows of 4 */
    VS_POSES_COLUMNS,    /* a 4x4 matrix, column by column */
    VS_POSES_QUATERNION, /* x y z, then qx qy qz qw, in that order or as a header says */
} VsPoseForm;

typedef struct {
    VsPoseForm form;
    double unit_mm;
    gboolean left_handed; /* with y up */
} VsPoseStyle;

/* The rows that are no pose. */
typedef struct {
    guint count;
    guint first;       /* counted from 1, without a header and blank lines */
    const char *cause; /* of that one, as a translated phrase */
} VsBadPoses;

/* Poses of VS_POSE_NUMBERS in our convention, by the frame that the row names, or else by the
 * row's number from "0". `more` is NULL, or the rest of each line. Rows that are no pose are left
 * out. */
GHashTable *vs_poses_parse(GStrv lines, GStrv more, VsPoseStyle style, VsBadPoses *bad);
/* A phrase for the user. */
char *vs_bad_poses_describe(const VsBadPoses *bad);
/* The poses in a file of any form, in its order and unit: an element of VS_POSE_NUMBERS doubles
 * each. Fails with VS_ERROR_BAD_INPUT if there are none, or if any row is no pose. */
GArray *vs_pose_list_read(const char *path, GError **error);
/* The numbers in all of `lines`, or NULL if they hold anything else. */
GArray *vs_numbers_parse(GStrv lines);
