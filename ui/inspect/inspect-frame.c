/* The frame that the Inspect page shows: its pictures, its overlay and its line of text. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/inspect/inspect-page-private.h"
#include "ui/widgets.h"
#include "ui/wording.h"

static void describe_edit(VsInspectPage *self, const VsFrame *frame, GString *line)
{
    const VsEditState *state = vs_edit_session_get(self->session);
    const VsBasis *basis = run_scores(self)->basis;
    const VsAnnotation *annotation =
        basis ? vs_numbering_edit(basis->numbering, frame) : vs_frame_annotation(frame, 0);
    if (state->sheet)
        annotation =
            state->sheet->frame == frame && !state->touched ? state->sheet->annotation : NULL;
    g_autofree char *text = annotation ? vs_annotation_text(annotation) : NULL;
    if (text)
        vs_append_part(line, "%s", text);
    for (const GSList *link = frame->annotations;
         basis && usable_run(self) && !self->editing && !text && link; link = link->next)
        if (g_strcmp0(((const VsAnnotation *)link->data)->run, usable_run(self)->name) == 0)
            vs_append_part(line, "%s",
                           text = g_strdup(_("an earlier translation has been edited")));
}

static void show_status(VsInspectPage *self, const char *failure)
{
    GtkSingleSelection *frames = vs_filmstrip_get_frames(self->filmstrip);
    const VsFrameItem *item = gtk_single_selection_get_selected_item(frames);
    g_autoptr(GString) text = g_string_new(failure);
    if (item && !failure) {
        vs_append_part(text, "%s", item->frame->name);
        vs_append_part(text,
                       run_scores(self)->scores && !self->player ? _("%u of %u, worst first")
                                                                 : _("%u of %u"),
                       gtk_single_selection_get_selected(frames) + 1,
                       g_list_model_get_n_items(G_LIST_MODEL(frames)));
        vs_append_part(text, "%d × %d", item->frame->size.width, item->frame->size.height);
        if (item->frame->left_out)
            vs_append_part(text, "%s", _("left out"));
        describe_edit(self, item->frame, text);
        if (vs_frame_feed_is_translating(self->feed))
            vs_append_part(text, "%s", _("translating…"));
    }
    vs_label_show(self->status, text->str);
    vs_widget_set_style(GTK_WIDGET(self->status), "error", failure != NULL);
}

/* NULL if the frame's maps may be shown once they are read. */
static const char *why_no_heat(VsInspectPage *self, const VsScores *scores, const VsFedFrame *fed)
{
    const VsFrame *frame = fed->layers.item->frame;
    const VsScoredFrame *scored = vs_scores_entry(scores, frame);
    const VsSheet *sheet = vs_edit_session_get(self->session)->sheet;
    if (shown_step(self) != VS_NEWEST_MODEL)
        return _("Scores are of the newest model, so a checkpoint has no overlay.");
    if (fed->corrupted)
        return _("Scores are of the frame as it was recorded, so a corrupted one has no overlay.");
    if ((sheet && sheet->is_earlier) ||
        (fed->identity &&
         !g_str_equal(fed->identity, vs_scores_basis(scores)->parts[VS_BASIS_TRANSLATIONS])))
        return _("This translation is not the one that was scored.");
    if (!scored && vs_scores_find_last(scores, frame))
        return self->editing ? NULL : _("This frame’s mask has been edited since it was scored.");
    if (!scored && !vs_basis_can_judge(vs_scores_basis(scores), frame))
        return _("This frame has no mask, and so no score.");
    return scored ? scored->failure : _("This frame has no score.");
}

static void show_heat(VsInspectPage *self, const VsFedFrame *fed)
{
    const VsScores *scores = run_scores(self)->scores;
    const char *lack = scores && fed ? why_no_heat(self, scores, fed) : NULL;
    if (!scores || !fed || lack || !fed->maps) {
        self->heat_drawn = FALSE;
        vs_compare_view_set_findings(self->view, NULL, NULL, NULL);
        vs_region_list_explain(self->regions, lack);
        return;
    }
    if (self->heat_drawn)
        return;
    self->heat_drawn = TRUE;

    VsReading reading = vs_overlay_controls_reading(self->controls);
    g_auto(VsHeat) heat = {0};
    vs_heat_render(&heat, fed->maps, reading, vs_overlay_controls_opacity(self->controls),
                   fed->layers.item->frame->size);
    gboolean current = vs_scores_find(scores, fed->layers.item->frame) &&
                       !vs_filmstrip_is_marked(self->filmstrip, fed->layers.item->frame);
    vs_region_list_show(self->regions, current ? fed->maps->scores[reading.signal] : NAN,
                        reading.threshold, heat.regions, vs_scores_basis(scores)->numbering);
    if (!vs_overlay_controls_is_on(self->controls))
        vs_heat_clear(&heat);
    vs_compare_view_set_findings(self->view, self->editing ? NULL : heat.colors, heat.outlines,
                                 heat.pins);
}

/* A translation can be opened only once it has been made, and by the run that is now chosen. */
static gboolean find_subject(VsInspectPage *self, const VsFedFrame *fed, VsSubject *subject)
{
    const VsRunSnapshot *run = usable_run(self);
    if (!fed || g_strcmp0(run ? run->folder : NULL, vs_frame_feed_get_run(self->feed)) != 0)
        return FALSE;
    *subject = (VsSubject){run ? run->name : NULL, run ? fed->translated : fed->layers.image,
                           fed->identity};
    return run ? fed->translated != NULL : fed->layers.item->domain == VS_REAL;
}

void vs_inspect_page_show_sight(VsInspectPage *self)
{
    if (!navigates(self) || !vs_frame_feed_get(self->feed))
        return;
    const VsFedSight *fed = vs_sight_feed_get(self->sights);
    vs_sight_row_show(self->sight_row, fed);
    vs_sight_panel_show(self->sight_panel, fed, vs_sight_feed_activity(self->sights));
}

static const VsFedFrame *if_navigated(VsInspectPage *self, const VsFedFrame *fed)
{
    return navigates(self) && fed && fed->layers.item->domain == VS_REAL ? fed : NULL;
}

void vs_inspect_page_look_ahead(VsInspectPage *self)
{
    vs_sight_feed_want(self->sights, if_navigated(self, vs_frame_feed_get(self->feed)),
                       if_navigated(self, vs_frame_feed_peek(self->feed, 1)));
    for (int way = 1; self->editing && way >= -1; way -= 2) {
        const VsFedFrame *fed = vs_frame_feed_peek(self->feed, way);
        VsSubject subject;
        if (find_subject(self, fed, &subject))
            vs_edit_session_expect(self->session, way, fed->layers.item, &subject);
    }
}

static void feed_editor(VsInspectPage *self, const VsFedFrame *fed)
{
    const VsRunSnapshot *run = usable_run(self);
    VsFrameItem *item =
        gtk_single_selection_get_selected_item(vs_filmstrip_get_frames(self->filmstrip));
    const char *name = run ? run->name : NULL;
    if (item && self->edited && item->frame == self->edited->frame &&
        !g_strcmp0(name, self->edited_run))
        return;
    gboolean was_open = self->edited != NULL;
    VsSubject subject;
    g_clear_object(&self->edited);
    if (find_subject(self, fed, &subject)) {
        self->edited = g_object_ref(fed->layers.item);
        /* Another run's scores must not come back as they were before its edits. */
        if (g_set_str(&self->edited_run, name))
            vs_edit_session_catch_up(self->session, vs_study_snapshot(self->study));
        vs_filmstrip_stay(self->filmstrip);
        vs_editor_set_source(self->editor, fed->layers.picture);
        vs_edit_session_open(self->session, self->edited, &subject);
    } else if (fed && fed->failure && vs_edit_session_get(self->session)->sheet) {
        vs_edit_session_close(self->session);
    } else if (was_open) {
        vs_edit_session_leave(self->session);
    }
}

static GdkTexture *overlay_of(VsInspectPage *self, const VsFrameLayers *layers)
{
    if (has_chosen(self, PROP_MASK, "none"))
        return NULL;
    return layers
        ->overlays[has_chosen(self, PROP_MASK, "fill") ? VS_OVERLAY_FILL : VS_OVERLAY_OUTLINE];
}

static void show_pictures(VsInspectPage *self, const VsFedFrame *fed)
{
    const VsBasis *basis = run_scores(self)->basis;
    int step = shown_step(self);
    gboolean edited =
        fed->edited.mask && basis && !g_strcmp0(fed->identity, basis->parts[VS_BASIS_TRANSLATIONS]);
    const VsFrameLayers *label = edited ? &fed->edited : &fed->layers;
    gboolean to_virtual = !shows_real(self) && fed->layers.item->domain == VS_REAL;
    const char *result = to_virtual ? _("Virtual") : _("Translation");
    g_autofree char *title = step == VS_NEWEST_MODEL
                                 ? g_strdup(result)
                                 : g_strdup_printf(_("%s at Step %d"), result, step);
    const char *source = to_virtual ? _("Real") : _("Source");
    source = fed->corrupted ? _("Corrupted") : source;
    /* The pane stays while the next frame is on its way. */
    self->has_cleaned = to_virtual && (fed->translation ? fed->cleaned != NULL : self->has_cleaned);
    vs_class_bar_show(self->class_bar, label);
    vs_compare_view_set_wipe(self->view,
                             has_chosen(self, PROP_LAYOUT, "wipe") && !shows_real(self));
    vs_compare_view_set_titles(self->view, shows_real(self) ? NULL : source,
                               shows_real(self) ? NULL : title);
    vs_compare_view_set_source(self->view, fed->corrupted ? fed->corrupted : fed->layers.picture);
    vs_compare_view_set_middle(self->view, self->has_cleaned ? _("Cleaned") : NULL, fed->cleaned);
    vs_compare_view_set_translation(self->view, fed->translation);
    vs_compare_view_set_overlays(self->view, overlay_of(self, &fed->layers),
                                 overlay_of(self, label));
}

/* While a frame is being read, the one before stays whole, with its own overlay. */
void vs_inspect_page_show_frame(VsInspectPage *self)
{
    const VsFedFrame *fed = vs_frame_feed_get(self->feed);
    if (self->editing)
        feed_editor(self, fed);
    vs_inspect_page_look_ahead(self);

    const VsSheet *sheet = vs_edit_session_get(self->session)->sheet;
    show_status(self, fed ? fed->failure : NULL);
    if (sheet && (!fed || fed->layers.item->frame != sheet->frame))
        show_heat(self, NULL);
    else if (fed || !run_scores(self)->scores)
        show_heat(self, fed);
    if (fed && !sheet)
        show_pictures(self, fed);
    vs_inspect_page_show_sight(self);
}
