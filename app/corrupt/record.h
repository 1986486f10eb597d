/* The file that says what was done to each picture in a folder: see docs/corrupt.md. */
#pragma once

#include "engine/corrupt/corrupt.h"

#define VS_CORRUPTION_RECORD "corruptions.json"

typedef struct {
    char *name;     /* the stem of the corrupted picture */
    char *source;   /* the original's path within the input */
    char *original; /* its absolute path, where it need no longer be; NULL if unknown */
    guint64 seed;
    VsCorruptions corruptions;
} VsCorrupted;

typedef struct VsCorruptionRecord VsCorruptionRecord;

/* For the pictures in `folder`, which need not exist yet. */
VsCorruptionRecord *vs_corruption_record_new(const char *folder);
/* Empty if `folder` has none. Fails with VS_ERROR_BAD_INPUT if it is damaged. */
VsCorruptionRecord *vs_corruption_record_read(const char *folder, GError **error);
void vs_corruption_record_free(VsCorruptionRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCorruptionRecord, vs_corruption_record_free)

guint vs_corruption_record_count(const VsCorruptionRecord *record);
/* NULL if it lacks that picture. It goes by the file's name, since a project may rename a frame. */
const VsCorrupted *vs_corruption_record_find(const VsCorruptionRecord *record,
                                             const char *image_path);

/* Copies `entry`, in place of any of that name. */
void vs_corruption_record_put(VsCorruptionRecord *record, const VsCorrupted *entry);
/* Into `staging`, which will become its folder. */
gboolean vs_corruption_record_write(const VsCorruptionRecord *record, const char *staging,
                                    GError **error);
/* Adds it to the record in its folder, as other processes may do at the same time. */
gboolean vs_corruption_record_merge(const VsCorruptionRecord *record, GError **error);

/* What gives that picture again. It lasts as long as `entry`. */
static inline VsCorruptionKey vs_corrupted_key(const VsCorrupted *entry)
{
    return (VsCorruptionKey){entry->seed, entry->source};
}
