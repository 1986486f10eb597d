/* What the names of files and folders say, and the names that frames get. */
#pragma once

#include "app/datasets/dataset.h"

typedef enum {
    VS_CONTENT_UNKNOWN,
    VS_CONTENT_FRAMES,
    VS_CONTENT_MASKS,
    VS_CONTENT_DEPTH,
    VS_CONTENT_GEOMETRY, /* such as normals or flow */
} VsContent;

VsContent vs_folder_content(const char *name);
/* The name of an absolute `folder`, or its parent's for one such as "images". */
char *vs_folder_title(const char *folder);
/* The file `name` in `folder`, or beside it if that is a folder of images or masks. Else NULL. */
char *vs_folder_find_file(const char *folder, const char *name);
/* By the word that a stem begins or ends with, as in "mask00" and "frame_7_depth". */
VsContent vs_stem_content(const char *stem);
/* The key of what a stem is a picture of: "7" for 7_rgb, and for 7_overlay, which may be a
 * `by_product` of that. */
char *vs_stem_subject(const char *stem, gboolean *by_product);
/* Whether a word only says what a file or folder holds, as "img" and "lbl" do. */
gboolean vs_word_is_role(const char *word);
/* Above 0 if a word speaks for class masks, as "semantic" does, and below 0 if against. */
int vs_word_merit(const char *word);

/* Its runs of letters, in lower case, and of digits, without padding: "Img_007" has img and 7. */
GStrv vs_name_words(const char *name);
/* Those between spaces: equal for two spellings of one name. */
char *vs_name_key(const char *name);
gboolean vs_name_has_extension(const char *name, const char *wanted);

/* Whether two ways of folders name different videos or splits, as images/v1 and masks/v2 do. */
gboolean vs_ways_conflict(const char *first, const char *second);
/* Whether two stems name different sides or splits, as left_7 and right_7 do. */
gboolean vs_stems_conflict(const char *first, const char *second);

/* Whether a system or an archiver left it behind. */
gboolean vs_name_is_litter(const char *name);
gboolean vs_name_is_picture(const char *name);
/* Whether it is text or a table, such as labels and poses come in. */
gboolean vs_name_is_document(const char *name);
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
