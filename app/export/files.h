/* Writing the kinds of file that formats share. Each makes the folders above it, and marks a
 * translation as synthetic, as it does a render's mask and depth. No metadata comes from a source.
 * They are drafts, which wait for vs_file_settle(). */
#pragma once

#include "app/export/format.h"
#include "engine/media/raster.h"

#include <json-glib/json-glib.h>

gboolean vs_export_make_folder(const VsExportWriter *writer, const char *name, GError **error);
gboolean vs_export_write_bytes(const VsExportWriter *writer, const char *file, GBytes *bytes,
                               GError **error);
gboolean vs_export_write_text(const VsExportWriter *writer, const char *file, const GString *text,
                              GError **error);
/* Of a label or a depth map. */
gboolean vs_export_write_raster(const VsExportWriter *writer, const VsExportItem *item,
                                const char *file, const VsRaster *raster, GError **error);
/* To the format's `image_file`. */
gboolean vs_export_write_image(const VsExportWriter *writer, const VsExportItem *item,
                               const VsImage *image, GError **error);

/* A PNG in which each entry of the legend has its number in `values`, or its `stored` if that is
 * NULL. Grey has 8 bits, or 16 if a number needs them. */
gboolean vs_export_write_mask(const VsExportWriter *writer, const VsExportLabel *label,
                              const char *file, const guint32 *values, const VsMaskFormat *format,
                              GError **error);

/* A set of splits has a bit for each. */
enum {
    VS_IN_TRAIN = 1 << VS_SPLIT_TRAIN,
    VS_IN_VALIDATION = 1 << VS_SPLIT_VALIDATION,
    VS_IN_TEST = 1 << VS_SPLIT_TEST,
    VS_IN_ANY = VS_IN_TRAIN | VS_IN_VALIDATION | VS_IN_TEST,
};

static inline gboolean vs_export_item_is_in(const VsExportItem *item, guint splits)
{
    return (splits >> item->frame->split & 1) != 0;
}

/* "train", "val" or "test", as other people's trainers spell them. */
const char *vs_split_short_name(VsSplit split);
/* The names of the frames in `splits`, one a line. */
gboolean vs_export_write_list(const VsExportWriter *writer, const char *file, guint splits,
                              GError **error);
/* Such a list for each split, in `folder`. */
gboolean vs_export_write_lists(const VsExportWriter *writer, const char *folder, GError **error);

/* "images/NAME.png". */
char *vs_export_plain_image_file(const VsExportItem *item);
/* Adds an element as a classes.json has them, and lends it out. */
JsonObject *vs_describe_class(const VsClass *class, JsonArray *array);
