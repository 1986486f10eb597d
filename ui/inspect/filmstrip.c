#include "ui/inspect/filmstrip.h"

#include <glib/gi18n-lib.h>

#include "ui/pictures/frame-tile.h"
#include "ui/widgets.h"

struct _VsFilmstrip {
    AdwBin parent_instance;
    GtkListView *list;
    GtkSingleSelection *selection;

    VsFilm film;       /* holds its snapshot, frames and scores */
    GPtrArray *bound;  /* the GtkListItem that show a frame */
    GHashTable *marks; /* for a VsFrame, its VsAuthorship */
    gint64 visited;    /* the id of the frame that the user has gone to, or 0 */
    gboolean ordering;
};

G_DEFINE_FINAL_TYPE(VsFilmstrip, vs_filmstrip, ADW_TYPE_BIN)

static guint moved_signal;

static void setup_cell(G_GNUC_UNUSED VsFilmstrip *self, GtkListItem *cell)
{
    GtkOverlay *overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child", g_object_new(VS_TYPE_FRAME_TILE, NULL), NULL);
    GtkWidget *badge = g_object_new(GTK_TYPE_LABEL, "halign", GTK_ALIGN_END, "valign",
                                    GTK_ALIGN_END, "can-target", FALSE, NULL);
    gtk_widget_set_css_classes(badge, (const char *[]){"score-badge", "numeric", NULL});
    gtk_overlay_add_overlay(overlay, badge);
    gtk_list_item_set_child(cell, GTK_WIDGET(overlay));
}

static VsAuthorship authorship_of(VsFilmstrip *self, const VsFrame *frame)
{
    const VsAnnotation *annotation = self->film.basis
                                         ? vs_numbering_edit(self->film.basis->numbering, frame)
                                         : vs_frame_annotation(frame, 0);
    gpointer mark;
    if (g_hash_table_lookup_extended(self->marks, frame, NULL, &mark))
        return GPOINTER_TO_INT(mark);
    return annotation ? annotation->authorship : VS_AS_SOURCE;
}

static void show_score(GtkListItem *cell, VsFilmstrip *self)
{
    static const char *const words[VS_AUTHORSHIP_COUNT] = {N_("no mask"), N_("edited"),
                                                           N_("proposal"), N_("accepted")};
    const VsFrame *frame = VS_FRAME_ITEM(gtk_list_item_get_item(cell))->frame;
    const VsScoredFrame *scored = self->film.scores && !g_hash_table_contains(self->marks, frame)
                                      ? vs_scores_find(self->film.scores, frame)
                                      : NULL;
    GtkWidget *badge = gtk_widget_get_last_child(gtk_list_item_get_child(cell));
    VsAuthorship authorship = authorship_of(self, frame);
    const char *word = authorship || (self->film.domain == VS_REAL && !frame->mask_path)
                           ? _(words[authorship])
                           : NULL;
    float score = scored ? scored->scores[self->film.reading.signal] : 0;
    g_autofree char *text = scored ? g_strdup_printf("%.2f", score) : g_strdup(word);
    g_autofree char *name = scored ? g_strdup_printf(_("%s, score %s"), frame->name, text)
                                   : g_strjoin(", ", frame->name, word, NULL);
    vs_label_show(GTK_LABEL(badge), text);
    vs_widget_set_style(badge, "distorted", score >= self->film.reading.threshold);
    gtk_list_item_set_accessible_label(cell, name);
}

static void bind_cell(VsFilmstrip *self, GtkListItem *cell)
{
    GtkWidget *tile = gtk_overlay_get_child(GTK_OVERLAY(gtk_list_item_get_child(cell)));
    vs_frame_tile_set_item(VS_FRAME_TILE(tile), gtk_list_item_get_item(cell));
    g_ptr_array_add(self->bound, cell);
    show_score(cell, self);
}

static void unbind_cell(VsFilmstrip *self, GtkListItem *cell)
{
    g_ptr_array_remove_fast(self->bound, cell);
}

static void on_selected(VsFilmstrip *self)
{
    const VsFrameItem *item = gtk_single_selection_get_selected_item(self->selection);
    if (self->ordering || !item)
        return;
    self->visited = item->frame->id;
    g_signal_emit(self, moved_signal, 0);
}

static void clear_film(VsFilm *film)
{
    g_clear_pointer(&film->snapshot, vs_project_snapshot_unref);
    g_clear_pointer(&film->frames, g_ptr_array_unref);
    g_clear_pointer(&film->basis, vs_basis_unref);
    g_clear_pointer(&film->scores, vs_scores_unref);
}

static void vs_filmstrip_dispose(GObject *object)
{
    VsFilmstrip *self = VS_FILMSTRIP(object);
    self->ordering = TRUE;
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_FILMSTRIP);
    G_OBJECT_CLASS(vs_filmstrip_parent_class)->dispose(object);
    clear_film(&self->film);
}

static void vs_filmstrip_finalize(GObject *object)
{
    g_ptr_array_unref(VS_FILMSTRIP(object)->bound);
    g_hash_table_unref(VS_FILMSTRIP(object)->marks);
    G_OBJECT_CLASS(vs_filmstrip_parent_class)->finalize(object);
}

static void vs_filmstrip_class_init(VsFilmstripClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_filmstrip_dispose;
    G_OBJECT_CLASS(klass)->finalize = vs_filmstrip_finalize;
    moved_signal = vs_signal_new(klass, "moved", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("filmstrip.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsFilmstrip, list);
    gtk_widget_class_bind_template_child(widget_class, VsFilmstrip, selection);
    gtk_widget_class_bind_template_callback(widget_class, on_selected);
    gtk_widget_class_bind_template_callback(widget_class, setup_cell);
    gtk_widget_class_bind_template_callback(widget_class, bind_cell);
    gtk_widget_class_bind_template_callback(widget_class, unbind_cell);
}

static void vs_filmstrip_init(VsFilmstrip *self)
{
    self->bound = g_ptr_array_new();
    self->marks = g_hash_table_new(NULL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
}

/* An edited frame keeps its place, and frames without a score come last. */
static float rank_of(const VsFilm *film, const VsFrame *frame)
{
    const VsScoredFrame *scored = vs_scores_find_last(film->scores, frame);
    return scored ? scored->scores[film->reading.signal] : -1;
}

static int compare_ranks(gconstpointer a, gconstpointer b, gpointer film)
{
    float first = rank_of(film, a), second = rank_of(film, b);
    return (first < second) - (first > second);
}

static GPtrArray *put_in_order(const VsFilm *film)
{
    GPtrArray *order = g_ptr_array_new();
    g_ptr_array_extend(order, film->frames, NULL, NULL);
    if (film->scores && !film->in_sequence)
        g_ptr_array_sort_values_with_data(order, compare_ranks, (gpointer)film);
    return order;
}

static void reorder(VsFilmstrip *self)
{
    const VsFilm *film = &self->film;
    g_autoptr(GPtrArray) order = put_in_order(film);
    g_autoptr(VsFrameList) list = vs_frame_list_new(film->project, film->snapshot, film->domain);
    guint position = 0;
    for (guint i = 0; i < order->len; i++)
        if (((const VsFrame *)order->pdata[i])->id == self->visited)
            position = i;

    vs_frame_list_replace(list, film->snapshot, order);
    self->ordering = TRUE;
    gtk_single_selection_set_model(self->selection, G_LIST_MODEL(list));
    if (order->len > 0)
        gtk_list_view_scroll_to(self->list, position, GTK_LIST_SCROLL_SELECT, NULL);
    self->ordering = FALSE;
    g_signal_emit(self, moved_signal, 0);
}

void vs_filmstrip_show(VsFilmstrip *self, VsFilm film)
{
    VsFilm old = self->film;
    gboolean same_scores = film.scores == old.scores;
    gboolean other_order =
        film.reading.signal != old.reading.signal || film.in_sequence != old.in_sequence;
    const VsFrameItem *item = gtk_single_selection_get_selected_item(self->selection);
    if (same_scores && other_order && item)
        self->visited = item->frame->id;

    self->film = film;
    vs_project_snapshot_ref(film.snapshot);
    g_ptr_array_ref(film.frames);
    if (film.scores)
        vs_scores_ref(film.scores);
    if (film.basis)
        vs_basis_ref(film.basis);
    if (film.snapshot != old.snapshot || (film.basis != old.basis && !film.basis))
        g_hash_table_remove_all(self->marks);
    gboolean same_frames =
        film.snapshot == old.snapshot && film.frames->len == old.frames->len &&
        (film.frames->len == 0 ||
         memcmp(film.frames->pdata, old.frames->pdata, film.frames->len * sizeof(gpointer)) == 0);
    if (same_frames && same_scores && !other_order)
        g_ptr_array_foreach(self->bound, (GFunc)show_score, self);
    else
        reorder(self);
    clear_film(&old);
}

void vs_filmstrip_rewind(VsFilmstrip *self)
{
    self->visited = 0;
}

void vs_filmstrip_stay(VsFilmstrip *self)
{
    const VsFrameItem *item = gtk_single_selection_get_selected_item(self->selection);
    self->visited = item ? item->frame->id : 0;
}

void vs_filmstrip_mark(VsFilmstrip *self, const VsFrame *frame, VsAuthorship authorship)
{
    gpointer old;
    if (g_hash_table_lookup_extended(self->marks, frame, NULL, &old) &&
        old == GINT_TO_POINTER(authorship))
        return;
    g_hash_table_insert(self->marks, (gpointer)frame, GINT_TO_POINTER(authorship));
    g_ptr_array_foreach(self->bound, (GFunc)show_score, self);
}

gboolean vs_filmstrip_is_marked(VsFilmstrip *self, const VsFrame *frame)
{
    return g_hash_table_contains(self->marks, frame);
}

static void go_to(VsFilmstrip *self, gint64 position)
{
    gint64 count = g_list_model_get_n_items(G_LIST_MODEL(self->selection));
    if (count > 0)
        gtk_list_view_scroll_to(self->list, CLAMP(position, 0, count - 1),
                                GTK_LIST_SCROLL_SELECT | GTK_LIST_SCROLL_FOCUS, NULL);
}

void vs_filmstrip_step(VsFilmstrip *self, int frames)
{
    go_to(self, (gint64)gtk_single_selection_get_selected(self->selection) + frames);
}

gboolean vs_filmstrip_seek_unlabelled(VsFilmstrip *self)
{
    guint count = g_list_model_get_n_items(G_LIST_MODEL(self->selection));
    for (guint i = 1; i < count; i++) {
        guint position = (gtk_single_selection_get_selected(self->selection) + i) % count;
        g_autoptr(VsFrameItem) item =
            g_list_model_get_item(G_LIST_MODEL(self->selection), position);
        VsAuthorship authorship = authorship_of(self, item->frame);
        if (!item->frame->left_out &&
            (authorship == VS_AS_PROPOSED || (!authorship && !item->frame->mask_path))) {
            go_to(self, position);
            return TRUE;
        }
    }
    return FALSE;
}

void vs_filmstrip_focus(VsFilmstrip *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->list));
    vs_filmstrip_step(self, 0);
}

GtkSingleSelection *vs_filmstrip_get_frames(VsFilmstrip *self)
{
    return self->selection;
}
