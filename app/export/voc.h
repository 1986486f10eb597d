/* What CVAT's format takes over from Pascal VOC's. */
#pragma once

#include "app/export/files.h"

#define VS_VOC_LISTS "ImageSets/Segmentation"
#define VS_VOC_LABELMAP "labelmap.txt"

char *vs_voc_class_file(const VsExportItem *item);
char *vs_voc_object_file(const VsExportItem *item);
/* Masks tell no instances apart, so an object is all the pixels of one class. */
gboolean vs_voc_write_objects(const VsExportWriter *writer, const VsExportLabel *label,
                              GError **error);

/* A labelmap with the line of the background. */
GString *vs_labelmap_new(void);
void vs_labelmap_add(GString *labelmap, const char *name, guint32 color);
