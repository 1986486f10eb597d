/* Pascal VOC: palette masks in which 0 is the background and 255 void. */
#include "app/export/voc.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

enum { VOID = 255 };

static guint32 color_of(guint index)
{
    guint32 color = 0;

    for (guint bit = 0; bit < 8; bit++)
        color |= (index >> bit & 1) << (23 - 8 * (bit % 3) - bit / 3);
    return color;
}

static VsMaskFormat palette(void)
{
    VsMaskFormat format = {VS_MASK_PALETTE, VOID + 1, {0}};

    for (guint i = 0; i <= VOID; i++)
        format.palette[i] = color_of(i);
    return format;
}

static gboolean values_fit(const VsLegend *legend)
{
    for (guint i = 0; i < legend->count; i++) {
        const VsLegendEntry *entry = &legend->entries[i];
        const guint32 value = entry->class->value;

        if (!entry->class->ignored &&
            (value >= VOID || (value == 0) != (entry == legend->background)))
            return FALSE;
    }
    return TRUE;
}

static gboolean number(VsLegend *legend, GError **error)
{
    if (vs_legend_renumber(legend, 1, 0, VOID) > VOID)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("Pascal VOC holds at most %d classes; merge some, or choose another "
                         "format"),
                       VOID - 1);

    const gboolean keep = values_fit(legend);

    for (guint i = 0; keep && i < legend->count; i++)
        if (!legend->entries[i].class->ignored)
            legend->entries[i].stored = legend->entries[i].class->value;
    return TRUE;
}

static char *image_file(const VsExportItem *item)
{
    return g_strconcat("JPEGImages/", item->name, ".jpg", NULL);
}

char *vs_voc_class_file(const VsExportItem *item)
{
    return g_strconcat("SegmentationClass/", item->name, ".png", NULL);
}

char *vs_voc_object_file(const VsExportItem *item)
{
    return g_strconcat("SegmentationObject/", item->name, ".png", NULL);
}

gboolean vs_voc_write_objects(const VsExportWriter *writer, const VsExportLabel *label,
                              GError **error)
{
    const VsLegend *legend = writer->legend;
    const VsMaskFormat format = palette();
    g_autofree char *file = vs_voc_object_file(label->item);
    guint32 *objects = g_new0(guint32, legend->count);
    guint32 count = 0;

    for (guint i = 0; i < legend->count; i++) {
        if (legend->entries[i].class->ignored)
            objects[i] = VOID;
        else if (label->mask.regions[i].area > 0 && &legend->entries[i] != legend->background)
            objects[i] = ++count;
    }

    gboolean done = vs_export_write_mask(writer, label, file, objects, &format, error);

    g_free(objects);
    return done;
}

static G_GNUC_PRINTF(2, 3) void append_markup(GString *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);

    va_end(arguments);
    g_string_append(text, markup);
}

/* Boxes count from 1, and include their last row and column. */
static gboolean write_boxes(const VsExportWriter *writer, const VsExportLabel *label,
                            GError **error)
{
    const VsLegend *legend = writer->legend;
    const VsExportItem *item = label->item;
    g_autofree char *file = g_strconcat("Annotations/", item->name, ".xml", NULL);
    g_autoptr(GString) text = g_string_new("<annotation>\n");

    append_markup(text,
                  "  <folder>JPEGImages</folder>\n"
                  "  <filename>%s.jpg</filename>\n"
                  "  <size><width>%d</width><height>%d</height><depth>3</depth></size>\n"
                  "  <segmented>1</segmented>\n",
                  item->name, item->frame->size.width, item->frame->size.height);
    for (guint i = 0; i < legend->count; i++) {
        const VsBox box = label->mask.regions[i].box;

        if (label->mask.regions[i].area > 0 && vs_legend_is_object(legend, &legend->entries[i]))
            append_markup(text,
                          "  <object>\n"
                          "    <name>%s</name>\n"
                          "    <pose>Unspecified</pose><truncated>0</truncated>"
                          "<difficult>0</difficult>\n"
                          "    <bndbox><xmin>%d</xmin><ymin>%d</ymin><xmax>%d</xmax><ymax>%d</ymax>"
                          "</bndbox>\n"
                          "  </object>\n",
                          legend->entries[i].name, box.x + 1, box.y + 1, box.x + box.width,
                          box.y + box.height);
    }
    g_string_append(text, "</annotation>\n");
    return vs_export_write_text(writer, file, text, error);
}

static gboolean write_label(const VsExportWriter *writer, const VsExportLabel *label,
                            GError **error)
{
    const VsMaskFormat format = palette();

    return vs_export_write_mask(writer, label, label->file, NULL, &format, error) &&
           vs_voc_write_objects(writer, label, error) && write_boxes(writer, label, error);
}

void vs_labelmap_add(GString *labelmap, const char *name, guint32 color)
{
    g_string_append_printf(labelmap, "%s:%u,%u,%u::\n", name, color >> 16, color >> 8 & 255,
                           color & 255);
}

GString *vs_labelmap_new(void)
{
    GString *labelmap = g_string_new("# label:color_rgb:parts:actions\n");

    vs_labelmap_add(labelmap, "background", 0);
    return labelmap;
}

/* Some readers go by a line's colour and some by its number, so gaps get a line too. */
static gboolean write_labelmap(const VsExportWriter *writer, GError **error)
{
    const VsLegend *legend = writer->legend;
    g_autoptr(GString) labelmap = vs_labelmap_new();
    const VsLegendEntry *ignored = NULL;
    guint line = 1;

    for (guint i = 0; i < legend->count; i++) {
        const VsLegendEntry *entry = &legend->entries[i];

        if (entry->class->ignored && !ignored)
            ignored = entry;
        for (; vs_legend_is_object(legend, entry) && line <= entry->stored; line++) {
            g_autofree char *unused = g_strdup_printf("_unused_%u", line);

            vs_labelmap_add(labelmap, line == entry->stored ? entry->name : unused, color_of(line));
        }
    }
    if (ignored)
        vs_labelmap_add(labelmap, ignored->name, color_of(VOID));
    return vs_export_write_text(writer, VS_VOC_LABELMAP, labelmap, error);
}

static gboolean write_lists(const VsExportWriter *writer, const char *folder, GError **error)
{
    g_autofree char *both = g_build_filename(folder, "trainval.txt", NULL);

    return vs_export_write_lists(writer, folder, error) &&
           vs_export_write_list(writer, both, VS_IN_TRAIN | VS_IN_VALIDATION, error);
}

/* Readers of the boxes look for their lists in Main. */
static gboolean finish(VsExportWriter *writer, GError **error)
{
    return write_labelmap(writer, error) && write_lists(writer, VS_VOC_LISTS, error) &&
           write_lists(writer, "ImageSets/Main", error);
}

const VsExportFormat vs_voc_format = {
    .name = "voc",
    .title = "Pascal VOC",
    .summary = N_("JPEG pictures, exact palette masks and boxes"),
    .needs_masks = TRUE,
    .lists_names = TRUE,
    .forbidden = ":",
    .number = number,
    .image_file = image_file,
    .label_file = vs_voc_class_file,
    .write_label = write_label,
    .finish = finish,
};
