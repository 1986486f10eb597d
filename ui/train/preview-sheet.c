#include "ui/train/preview-sheet.h"

#include <math.h>

#include "app/project/run-pushes.h"
#include "engine/media/image-file.h"
#include "ui/inspect/heat.h"
#include "ui/model/work.h"
#include "ui/pictures/texture.h"

enum { SOURCES, TRANSLATIONS, N_ROWS };
enum { GAP = 4, LEAST_ROW_HEIGHT = 60 };

struct _VsPreviewSheet {
    GtkWidget parent_instance;
    GPtrArray *rows[N_ROWS]; /* GdkTexture */
    GCancellable *loading;
    char *run_folder, *run_id; /* a folder may be removed and trained anew */
    int step;                  /* of the preview that is shown or being read */
    char *term;
    int push_step;
};

G_DEFINE_FINAL_TYPE(VsPreviewSheet, vs_preview_sheet, GTK_TYPE_WIDGET)

typedef struct {
    GStrv paths[N_ROWS];
    char *run_folder, *term;
    int push_step;
    GPtrArray *rows[N_ROWS];
} Sheet;

/* The picture turns grey beneath the map, so that no colour of tissue is taken for a push.
 * Where nothing was measured, or `map` is NULL, it stays grey. */
static void paint_push(VsImage *image, const VsPlanes *map)
{
    VsSize size = {image->width, image->height};
    g_autoptr(VsPlanes) levels = map ? vs_planes_resize(map, size) : NULL;
    for (gsize i = 0; i < (gsize)size.width * size.height; i++) {
        gboolean measured = levels && !isnan(levels->values[i]);
        guint8 *rgb = image->pixels + 3 * i;
        float grey = (float)(rgb[0] + 2 * rgb[1] + rgb[2]) / 4;
        float level = measured ? CLAMP(levels->values[i], 0, 1) : 0;
        float cover = measured ? 0.5F + 0.4F * level : 0;
        GdkRGBA heat = vs_heat_color(level);
        const float channels[] = {heat.red, heat.green, heat.blue};
        for (int j = 0; j < 3; j++)
            rgb[j] = (guint8)lroundf(grey + cover * (255 * channels[j] - grey));
    }
}

static gboolean read_sheet(gpointer request, GError **error)
{
    Sheet *sheet = request;
    for (int row = 0; row < N_ROWS; row++) {
        for (GStrv path = sheet->paths[row]; *path; path++) {
            g_autoptr(VsImage) image = vs_image_read_reduced(*path, VS_PREVIEW_SIDE, error);
            if (!image)
                return FALSE;
            if (row == TRANSLATIONS && sheet->term) {
                g_autoptr(VsPlanes) map = vs_push_read(sheet->run_folder, sheet->push_step,
                                                       sheet->term, sheet->rows[row]->len, NULL);
                paint_push(image, map);
            }
            g_ptr_array_add(sheet->rows[row], vs_texture_from_image(image));
        }
    }
    return TRUE;
}

/* Old previews are thinned out, so one that cannot be read is no failure: its place stays empty. */
static void show_sheet(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    VsPreviewSheet *self = owner;
    Sheet *sheet = request;
    for (int row = 0; row < N_ROWS; row++) {
        g_ptr_array_unref(self->rows[row]);
        self->rows[row] = g_ptr_array_ref(sheet->rows[row]);
    }
    gtk_widget_queue_draw(owner);
}

static void clear_sheet(gpointer request)
{
    Sheet *sheet = request;
    for (int row = 0; row < N_ROWS; row++) {
        g_strfreev(sheet->paths[row]);
        g_ptr_array_unref(sheet->rows[row]);
    }
    g_free(sheet->run_folder);
    g_free(sheet->term);
}

static VsSize cell_size(int width)
{
    int cell_width = MAX(1, (width + GAP) / VS_PREVIEW_FRAMES - GAP);
    return (VsSize){cell_width, cell_width * 9 / 16};
}

static GtkSizeRequestMode vs_preview_sheet_get_request_mode(G_GNUC_UNUSED GtkWidget *widget)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void vs_preview_sheet_measure(G_GNUC_UNUSED GtkWidget *widget, GtkOrientation orientation,
                                     int for_size, int *minimum, int *natural,
                                     int *minimum_baseline, int *natural_baseline)
{
    *minimum = *natural = 0;
    *minimum_baseline = *natural_baseline = -1;
    if (orientation == GTK_ORIENTATION_VERTICAL) {
        *minimum = N_ROWS * LEAST_ROW_HEIGHT + GAP;
        *natural = MAX(*minimum, N_ROWS * cell_size(MAX(for_size, 0)).height + GAP);
    }
}

static void vs_preview_sheet_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    VsPreviewSheet *self = VS_PREVIEW_SHEET(widget);
    VsSize cell = cell_size(gtk_widget_get_width(widget));
    cell.height = MAX(1, (gtk_widget_get_height(widget) - GAP) / N_ROWS);
    int columns = self->rows[SOURCES]->len ? (int)self->rows[SOURCES]->len : VS_PREVIEW_FRAMES;
    for (int row = 0; row < N_ROWS; row++) {
        for (int column = 0; column < columns; column++) {
            graphene_rect_t room = GRAPHENE_RECT_INIT(
                column * (cell.width + GAP), row * (cell.height + GAP), cell.width, cell.height);
            if (column >= (int)self->rows[row]->len) {
                vs_snapshot_placeholder(snapshot, &room);
                continue;
            }
            GdkTexture *texture = g_ptr_array_index(self->rows[row], column);
            graphene_rect_t bounds = vs_rect_fit(
                (VsSize){gdk_texture_get_width(texture), gdk_texture_get_height(texture)}, &room);
            vs_texture_snapshot(texture, widget, snapshot, &bounds);
        }
    }
}

static void vs_preview_sheet_dispose(GObject *object)
{
    VsPreviewSheet *self = VS_PREVIEW_SHEET(object);
    vs_work_cancel(&self->loading);
    g_clear_pointer(&self->run_folder, g_free);
    g_clear_pointer(&self->run_id, g_free);
    g_clear_pointer(&self->term, g_free);
    for (int row = 0; row < N_ROWS; row++)
        g_clear_pointer(&self->rows[row], g_ptr_array_unref);
    G_OBJECT_CLASS(vs_preview_sheet_parent_class)->dispose(object);
}

static void vs_preview_sheet_class_init(VsPreviewSheetClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_preview_sheet_dispose;
    widget_class->get_request_mode = vs_preview_sheet_get_request_mode;
    widget_class->measure = vs_preview_sheet_measure;
    widget_class->snapshot = vs_preview_sheet_snapshot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void vs_preview_sheet_init(VsPreviewSheet *self)
{
    for (int row = 0; row < N_ROWS; row++)
        self->rows[row] = g_ptr_array_new_with_free_func(g_object_unref);
}

static void load(VsPreviewSheet *self, GStrv sources, GStrv translations)
{
    static const VsWorkKind work = {read_sheet, show_sheet, clear_sheet, FALSE};
    Sheet *sheet = g_new0(Sheet, 1);
    *sheet = (Sheet){.run_folder = g_strdup(self->run_folder),
                     .term = g_strdup(self->term),
                     .push_step = self->push_step};
    sheet->paths[SOURCES] = g_strdupv(sources);
    sheet->paths[TRANSLATIONS] = g_strdupv(translations);
    for (int row = 0; row < N_ROWS; row++)
        sheet->rows[row] = g_ptr_array_new_with_free_func(g_object_unref);
    vs_work_start(&work, self, &self->loading, sheet);
}

void vs_preview_sheet_show(VsPreviewSheet *self, const VsRunSnapshot *run, int latest_step)
{
    const VsPreview *preview = run ? vs_run_snapshot_preview(run, latest_step) : NULL;
    gboolean is_other = g_set_str(&self->run_id, preview ? run->record->lineage.id : NULL);
    if (g_set_str(&self->run_folder, preview ? run->folder : NULL) || is_other) {
        vs_work_cancel(&self->loading);
        for (int row = 0; row < N_ROWS; row++)
            g_ptr_array_set_size(self->rows[row], 0);
        self->step = 0;
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
    if (preview && preview->step != self->step) {
        self->step = preview->step;
        load(self, run->preview_sources, preview->paths);
    }
}

void vs_preview_sheet_set_push(VsPreviewSheet *self, const char *term, int step)
{
    if (g_set_str(&self->term, term) || (term && step != self->push_step))
        self->step = 0;
    self->push_step = step;
}

guint vs_preview_sheet_count(VsPreviewSheet *self)
{
    return self->rows[TRANSLATIONS]->len;
}
