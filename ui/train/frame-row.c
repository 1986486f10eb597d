#include "ui/train/frame-row.h"

#include <glib/gi18n-lib.h>

#include "app/project/run-watch.h"
#include "engine/media/image-file.h"
#include "ui/charts/series-style.h"
#include "ui/model/work.h"
#include "ui/pictures/texture.h"
#include "ui/widgets.h"

enum { MOST_COLUMNS = 6, LEAST_HEIGHT = 100, GAP = 6 };

struct _VsFrameRow {
    GtkGrid parent_instance;
    GCancellable *loading;
    char *wanted; /* the runs and paths of all that is shown or being read */
};

G_DEFINE_FINAL_TYPE(VsFrameRow, vs_frame_row, GTK_TYPE_GRID)

typedef struct {
    char *name, *source_path, *path; /* the paths are NULL without a preview */
    int step;
    GdkTexture *texture; /* NULL if it cannot be read */
    gboolean other_source;
} Cell;

typedef struct {
    GArray *cells;
    GdkTexture *source;
} Frames;

static VsImage *read_picture(const char *path)
{
    return path ? vs_image_read_reduced(path, VS_PREVIEW_SIDE, NULL) : NULL;
}

static gboolean same_picture(const VsImage *a, const VsImage *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, (gsize)a->width * a->height * 3) == 0;
}

/* A run that began with other frames previews others, and those must not pass for the same. */
static gboolean read_frames(gpointer request, G_GNUC_UNUSED GError **error)
{
    Frames *frames = request;
    g_autoptr(VsImage) first = NULL;
    for (guint i = 0; i < frames->cells->len; i++) {
        Cell *cell = &g_array_index(frames->cells, Cell, i);
        g_autoptr(VsImage) source = read_picture(cell->source_path);
        g_autoptr(VsImage) picture = read_picture(cell->path);
        cell->other_source = first && source && !same_picture(first, source);
        cell->texture = picture ? vs_texture_from_image(picture) : NULL;
        first = first ? first : g_steal_pointer(&source);
    }
    frames->source = first ? vs_texture_from_image(first) : NULL;
    return TRUE;
}

static void add_cell(VsFrameRow *self, int index, int columns, GtkWidget *caption,
                     GdkTexture *texture)
{
    GtkWidget *picture = gtk_picture_new_for_paintable(GDK_PAINTABLE(texture));
    gtk_widget_set_size_request(picture, -1, LEAST_HEIGHT);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(picture), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                   caption, NULL, -1);
    gtk_widget_set_halign(caption, GTK_ALIGN_CENTER);
    gtk_widget_add_css_class(caption, "caption");
    gtk_grid_attach(GTK_GRID(self), picture, index % columns, 2 * (index / columns), 1, 1);
    gtk_grid_attach(GTK_GRID(self), caption, index % columns, 2 * (index / columns) + 1, 1, 1);
}

static char *caption_text(const Cell *cell)
{
    if (!cell->path)
        return g_strdup_printf(_("%s: no preview"), cell->name);
    if (cell->other_source)
        return g_strdup_printf(_("%s: another frame"), cell->name);
    return g_strdup_printf(_("%s, step %d"), cell->name, cell->step);
}

static void show_frames(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    const Frames *frames = request;
    int count = (int)frames->cells->len + 1;
    int rows = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    int columns = (count + rows - 1) / rows;
    vs_widget_remove_children(owner);
    add_cell(owner, 0, columns, gtk_label_new(_("Source")), frames->source);
    for (int i = 1; i < count; i++) {
        const Cell *cell = &g_array_index(frames->cells, Cell, i - 1);
        g_autofree char *text = caption_text(cell);
        GtkWidget *caption = vs_series_key_new(i - 1, text);
        vs_widget_set_style(caption, "warning", cell->other_source);
        add_cell(owner, i, columns, caption, cell->texture);
    }
}

static void clear_cell(gpointer data)
{
    Cell *cell = data;
    g_free(cell->name);
    g_free(cell->source_path);
    g_free(cell->path);
    g_clear_object(&cell->texture);
}

static void clear_frames(gpointer request)
{
    g_array_unref(((Frames *)request)->cells);
    g_clear_object(&((Frames *)request)->source);
}

void vs_frame_row_show(VsFrameRow *self, const GPtrArray *runs, guint frame, int step)
{
    static const VsWorkKind work = {read_frames, show_frames, clear_frames, FALSE};
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_set_clear_func(cells, clear_cell);
    for (guint i = 0; i < runs->len; i++) {
        const VsRunSnapshot *run = runs->pdata[i];
        const VsPreview *preview = vs_run_snapshot_preview(run, step);
        Cell cell = {.name = g_strdup(run->name)};
        if (preview &&
            frame < MIN(g_strv_length(preview->paths), g_strv_length(run->preview_sources))) {
            cell.source_path = g_strdup(run->preview_sources[frame]);
            cell.path = g_strdup(preview->paths[frame]);
            cell.step = preview->step;
        }
        g_string_append_printf(wanted, "%s %s\n", run->record->lineage.id,
                               cell.path ? cell.path : cell.name);
        g_array_append_val(cells, cell);
    }
    if (!g_set_str(&self->wanted, wanted->str))
        return;
    Frames *frames = g_new0(Frames, 1);
    frames->cells = g_steal_pointer(&cells);
    vs_work_start(&work, self, &self->loading, frames);
}

static void vs_frame_row_dispose(GObject *object)
{
    vs_work_cancel(&VS_FRAME_ROW(object)->loading);
    g_clear_pointer(&VS_FRAME_ROW(object)->wanted, g_free);
    G_OBJECT_CLASS(vs_frame_row_parent_class)->dispose(object);
}

static void vs_frame_row_class_init(VsFrameRowClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = vs_frame_row_dispose;
}

static void vs_frame_row_init(VsFrameRow *self)
{
    g_object_set(self, "column-homogeneous", TRUE, "column-spacing", GAP, "row-spacing", GAP / 2,
                 NULL);
}
