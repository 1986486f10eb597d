#include "ui/train/preview-sheet.h"

#include "engine/media/image-file.h"
#include "ui/model/work.h"
#include "ui/pictures/texture.h"

enum { SOURCES, TRANSLATIONS, N_ROWS };
enum { GAP = 4 };

struct _VsPreviewSheet {
    GtkWidget parent_instance;
    GPtrArray *rows[N_ROWS]; /* GdkTexture */
    GCancellable *loading;
    char *run_folder;
    int step; /* of the preview that is shown or being read */
};

G_DEFINE_FINAL_TYPE(VsPreviewSheet, vs_preview_sheet, GTK_TYPE_WIDGET)

typedef struct {
    GStrv paths[N_ROWS];
    GPtrArray *rows[N_ROWS];
} Sheet;

static gboolean read_sheet(gpointer request, GError **error)
{
    Sheet *sheet = request;
    for (int row = 0; row < N_ROWS; row++) {
        for (GStrv path = sheet->paths[row]; *path; path++) {
            g_autoptr(VsImage) image = vs_image_read_reduced(*path, VS_PREVIEW_SIDE, error);
            if (!image)
                return FALSE;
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
    if (orientation == GTK_ORIENTATION_VERTICAL)
        *natural = N_ROWS * cell_size(MAX(for_size, 0)).height + GAP;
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
    sheet->paths[SOURCES] = g_strdupv(sources);
    sheet->paths[TRANSLATIONS] = g_strdupv(translations);
    for (int row = 0; row < N_ROWS; row++)
        sheet->rows[row] = g_ptr_array_new_with_free_func(g_object_unref);
    vs_work_start(&work, self, &self->loading, sheet);
}

int vs_preview_sheet_show(VsPreviewSheet *self, const VsRunSnapshot *run, int latest_step)
{
    if (g_set_str(&self->run_folder, run ? run->folder : NULL)) {
        vs_work_cancel(&self->loading);
        for (int row = 0; row < N_ROWS; row++)
            g_ptr_array_set_size(self->rows[row], 0);
        self->step = 0;
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
    int index = run ? (int)run->previews->len - 1 : -1;
    while (index > 0 && ((VsPreview *)run->previews->pdata[index])->step > latest_step)
        index--;
    const VsPreview *preview = index >= 0 ? run->previews->pdata[index] : NULL;
    if (preview && preview->step != self->step) {
        self->step = preview->step;
        load(self, run->preview_sources, preview->paths);
    }
    return index;
}

guint vs_preview_sheet_count(VsPreviewSheet *self)
{
    return self->rows[TRANSLATIONS]->len;
}
