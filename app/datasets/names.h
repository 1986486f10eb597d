/* What the names of files and folders say, and the names that frames get. */
#pragma once

#include "app/datasets/dataset.h"

typedef enum {
    VS_CONTENT_UNKNOWN,
    VS_CONTENT_FRAMES,
    VS_CONTENT_MASKS,
    VS_CONTENT_GEOMETRY, /* depth, normals or flow */
} VsContent;

VsContent vs_folder_content(const char *name);
/* The name of an absolute `folder`, or its parent's for one such as "images". */
char *vs_folder_title(const char *folder);
/* By the word that a stem begins or ends with, as in "mask00" and "frame_7_depth". */
VsContent vs_stem_content(const char *stem);
/* The stem of the frame that a mask of this stem is for: "7" for "7_mask" and for "7.jpg". */
char *vs_stem_of_frame(const char *mask_stem);

/* Whether a system or an archiver left it behind. */
gboolean vs_name_is_litter(const char *name);
gboolean vs_name_is_picture(const char *name);
/* Whether it is a picture or video of a format that is not read. */
gboolean vs_name_is_other_media(const char *name);

/* Whether a folder's name, such as "val_seg", says a split. */
gboolean vs_folder_split(const char *name, VsSplit *split);
/* "video01" for "video01_000123", or NULL if the stem names no video. */
char *vs_stem_video(const char *stem);

/* A set of names that differ in more than case, so that any file system keeps them apart. */
GHashTable *vs_name_set_new(void);
/* `wanted`, made safe as a file's stem and numbered if the set has it. The set gains it. */
char *vs_name_set_claim(GHashTable *set, const char *wanted);
gboolean vs_name_set_has(GHashTable *set, const char *name);
