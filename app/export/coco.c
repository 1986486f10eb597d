/* COCO, with one annotation for each class of a frame. Run lengths keep holes, as polygons cannot.
 */
#include "app/export/files.h"
#include "app/export/spool.h"
#include "app/project/document.h"

#include <glib/gi18n-lib.h>

#define ALL_ANNOTATIONS "annotations.json"

/* Runs outside and inside a class in turn, down the columns, in pycocotools' compressed text. */
typedef struct {
    GString *text;
    gint64 end; /* of the runs so far */
    gint64 before[2];
    int count;
} Runs;

static void run_to(Runs *runs, gint64 end)
{
    const gint64 length = end - runs->end;
    gint64 rest = runs->count > 2 ? length - runs->before[runs->count % 2] : length;

    runs->before[runs->count++ % 2] = length;
    runs->end = end;
    for (gboolean more = TRUE; more;) {
        const int bits = (int)(rest & 31);

        rest = (rest - bits) / 32;
        more = rest != (bits & 16 ? -1 : 0);

        const char letter = (char)('0' + bits + (more ? 32 : 0));

        if (letter == '\\')
            g_string_append_c(runs->text, '\\');
        g_string_append_c(runs->text, letter);
    }
}

typedef struct {
    guint32 y, index;
} Step;

static void add_step(int x, int y, guint32 index, gpointer columns)
{
    const Step step = {y, index};

    g_array_append_val(((GArray **)columns)[x], step);
}

static void encode(const VsLegendMask *mask, Runs *runs)
{
    const int width = mask->values->width;
    const VsRun *top = (const VsRun *)mask->runs->data;
    GArray **columns = g_new(GArray *, width);
    guint32 current = top->index;

    for (int x = 0; x < width; top++) {
        for (guint32 i = 0; i < top->length; i++, x++) {
            columns[x] = g_array_new(FALSE, FALSE, sizeof(Step));
            add_step(x, 0, top->index, columns);
        }
    }
    vs_legend_mask_find_steps(mask, add_step, columns);
    run_to(&runs[current], 0);
    for (int x = 0; x < width; x++) {
        for (guint i = 0; i < columns[x]->len; i++) {
            const Step step = g_array_index(columns[x], Step, i);
            const gint64 position = (gint64)x * mask->values->height + step.y;

            if (step.index != current) {
                run_to(&runs[current], position);
                run_to(&runs[step.index], position);
                current = step.index;
            }
        }
        g_array_unref(columns[x]);
    }
    g_free(columns);
}

/* What no annotation covers is read as 0, so a background of that value needs none. */
static gboolean is_annotated(const VsLegend *legend, const VsLegendEntry *entry)
{
    return entry != legend->background || !entry->class->named || entry->stored != 0;
}

/* The note has a line for each annotation, lacking its ids. */
static gboolean write_label(const VsExportWriter *writer, const VsExportLabel *label,
                            GError **error)
{
    const VsLegend *legend = writer->legend;
    const VsMask *mask = label->mask.values;
    g_autoptr(GString) note = g_string_new(NULL);
    Runs *runs = g_new0(Runs, legend->count);

    for (guint i = 0; i < legend->count; i++)
        runs[i].text = g_string_new(NULL);
    encode(&label->mask, runs);
    for (guint i = 0; i < legend->count; i++) {
        const VsLegendEntry *entry = &legend->entries[i];
        const VsRegion *region = &label->mask.regions[i];

        run_to(&runs[i], (gint64)mask->width * mask->height);
        if (region->area > 0 && is_annotated(legend, entry))
            g_string_append_printf(
                note,
                "\"category_id\":%u,\"iscrowd\":%d,\"area\":%u,\"bbox\":[%d,%d,%d,%d],"
                "\"segmentation\":{\"size\":[%d,%d],\"counts\":\"%s\"}\n",
                entry->class->value, entry->class->ignored != FALSE, region->area, region->box.x,
                region->box.y, region->box.width, region->box.height, mask->height, mask->width,
                runs[i].text->str);
        g_string_free(runs[i].text, TRUE);
    }
    g_free(runs);
    return vs_notes_add(writer->notes, label->item->name, note->str, error);
}

static JsonObject *describe_head(const VsExportWriter *writer)
{
    const VsLegend *legend = writer->legend;
    JsonObject *head = json_object_new();

    json_object_set_string_member(
        vs_json_add_object(head, "info"), "description",
        writer->plan->source == VS_REAL
            ? "Made by Verisim from recordings of patients"
            : "Made by Verisim. manifest.json says which images are synthetic");
    vs_json_add_array(head, "licenses");

    JsonArray *categories = vs_json_add_array(head, "categories");

    for (guint i = 0; i < legend->count; i++) {
        const VsLegendEntry *entry = &legend->entries[i];

        if (!is_annotated(legend, entry))
            continue;

        JsonObject *category = vs_json_add_element(categories);

        json_object_set_int_member(category, "id", entry->stored);
        json_object_set_string_member(category, "name", entry->name);
        json_object_set_string_member(category, "supercategory", "");
        if (entry->class->ignored)
            json_object_set_boolean_member(category, "ignored", TRUE);
    }
    return head;
}

static gboolean add_images(const VsExportPlan *plan, guint splits, VsSpool *spool, GError **error)
{
    vs_spool_begin_list(spool, "images");
    for (guint i = 0; i < plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(plan, i);

        if (!vs_export_item_is_in(item, splits))
            continue;

        g_autoptr(JsonObject) image = json_object_new();
        g_autofree char *file = g_strconcat(item->name, ".png", NULL);

        json_object_set_int_member(image, "id", i + 1);
        json_object_set_string_member(image, "file_name", file);
        json_object_set_int_member(image, "width", item->frame->size.width);
        json_object_set_int_member(image, "height", item->frame->size.height);
        if (!vs_spool_add_element(spool, image, error))
            return FALSE;
    }
    vs_spool_end_list(spool);
    return TRUE;
}

/* An id means the same in every file. */
static gboolean add_annotations(const VsExportWriter *writer, guint splits, VsSpool *spool,
                                GError **error)
{
    guint id = 1;

    vs_spool_begin_list(spool, "annotations");
    for (guint i = 0; i < writer->plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(writer->plan, i);
        const char *line = vs_notes_find(writer->notes, item->name);

        for (const char *end = NULL; (end = strchr(line, '\n')); line = end + 1, id++) {
            if (!vs_export_item_is_in(item, splits))
                continue;
            vs_spool_begin_element(spool);
            g_string_append_printf(spool->text, "{\"id\":%u,\"image_id\":%u,%.*s}", id, i + 1,
                                   (int)(end - line), line);
            if (!vs_spool_drain(spool, error))
                return FALSE;
        }
    }
    vs_spool_end_list(spool);
    return TRUE;
}

static gboolean write_file(const VsExportWriter *writer, const char *file, guint splits,
                           GError **error)
{
    g_autoptr(VsSpool) spool = vs_spool_new(writer->folder, file);
    g_autoptr(JsonObject) head = describe_head(writer);

    vs_spool_begin_json(spool, head);
    return add_images(writer->plan, splits, spool, error) &&
           add_annotations(writer, splits, spool, error) && vs_spool_end_json(spool, error);
}

static gboolean finish(VsExportWriter *writer, GError **error)
{
    const VsExportCounts counts = vs_export_plan_count(writer->plan);

    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++) {
        g_autofree char *file = g_strconcat("annotations_", vs_split_name(split), ".json", NULL);

        if (counts.splits[split] > 0 && !write_file(writer, file, 1U << split, error))
            return FALSE;
    }
    return write_file(writer, ALL_ANNOTATIONS, VS_IN_ANY, error);
}

static char *label_file(G_GNUC_UNUSED const VsExportItem *item)
{
    return g_strdup(ALL_ANNOTATIONS);
}

const VsExportFormat vs_coco_format = {
    .name = "coco",
    .title = "COCO",
    .summary = N_("images/ and annotations.json, with exact masks as run lengths"),
    .needs_masks = TRUE,
    .image_file = vs_export_plain_image_file,
    .label_file = label_file,
    .write_label = write_label,
    .finish = finish,
};
