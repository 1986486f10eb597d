/* What the files of the Inspect page share. */
#pragma once

#include "ui/annotate/edit-panel.h"
#include "ui/annotate/editor.h"
#include "ui/annotate/real-box.h"
#include "ui/inspect/checkpoint-bar.h"
#include "ui/inspect/class-bar.h"
#include "ui/inspect/clean-view.h"
#include "ui/inspect/corruption-bar.h"
#include "ui/inspect/filmstrip.h"
#include "ui/inspect/frame-feed.h"
#include "ui/inspect/inspect-page.h"
#include "ui/inspect/mixup-table.h"
#include "ui/inspect/overlay-controls.h"
#include "ui/inspect/region-list.h"
#include "ui/inspect/scoring-box.h"
#include "ui/navigate/sight-panel.h"
#include "ui/navigate/sight-row.h"

enum { PROP_LAYOUT = 1, PROP_MASK, PROP_VIEW, N_PROPERTIES };
/* Unlike those, they are no text. */
enum { PROP_EDITING = N_PROPERTIES, PROP_PLAYING };

struct _VsInspectPage {
    AdwBin parent_instance;
    GtkWidget *toolbar, *evaluation, *content, *pictures, *filter_button;
    GtkWidget *run_box, *layouts, *edit_button, *controls_bin, *scoring_bin, *checkpoints_bin;
    GtkWidget *unlabelled_button, *clean_button, *navigation_button, *play_button;
    VsSightRow *sight_row;
    VsSightPanel *sight_panel;
    VsCleanView *clean;
    VsCorruptionBar *corruptions;
    GtkDropDown *run_chooser;
    AdwStatusPage *empty;
    VsCompareView *view;
    VsClassBar *class_bar;
    VsCheckpointBar *checkpoints;
    VsMixupTable *table;
    VsOverlayControls *controls;
    VsRegionList *regions;
    VsScoringBox *scoring;
    VsEditor *editor;
    VsEditPanel *panel;
    VsRealBox *real_box;
    VsJobView *job_view;
    VsFilmstrip *filmstrip;
    GtkLabel *model_note, *status, *filter_label;

    VsStudy *study; /* NULL once it is being disposed */
    VsScoreWatch *watch;
    VsFrameFeed *feed;
    VsSightFeed *sights;
    char *choices[N_PROPERTIES];
    GPtrArray *filter;   /* the frames of the chosen cell, or NULL */
    gboolean heat_drawn; /* for the frame, the maps and the controls as they are */

    gboolean has_cleaned; /* the last translation had */
    guint player;         /* its timer, while the frames are played */

    VsEditSession *session;
    gboolean editing;
    gboolean on_detour;  /* to the real frames, whose masks their translations share */
    char *mask_before;   /* the style to go back to after editing */
    VsFrameItem *edited; /* what the session was last asked to open, as is the run */
    char *edited_run;
    guint timer;
};

static inline gboolean has_chosen(VsInspectPage *self, guint property, const char *choice)
{
    return g_str_equal(self->choices[property], choice);
}

static inline gboolean shows_real(VsInspectPage *self)
{
    return has_chosen(self, PROP_VIEW, "real");
}

static inline gboolean navigates(VsInspectPage *self)
{
    return has_chosen(self, PROP_VIEW, "navigation");
}

/* None while real frames are shown, or pictures of the field of view alone. */
static inline const VsRunScores *run_scores(VsInspectPage *self)
{
    static const VsRunScores none;
    return shows_real(self) || navigates(self) ? &none : vs_score_watch_get(self->watch);
}

static inline int shown_step(VsInspectPage *self)
{
    return self->editing ? VS_NEWEST_MODEL : vs_checkpoint_bar_get_step(self->checkpoints);
}

static inline VsDomainKind run_source(VsInspectPage *self)
{
    return vs_run_item_source(vs_study_selected_run(self->study));
}

static inline VsRunSnapshot *usable_run(VsInspectPage *self)
{
    VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    return snapshot->domains[run_source(self)].frames->len > 0 && !shows_real(self)
               ? vs_run_item_usable(vs_study_selected_run(self->study))
               : NULL;
}

/* Shows what there is so far of the selected frame, or has the editor open it. */
void vs_inspect_page_show_frame(VsInspectPage *self);
/* The same for its depth and place. */
void vs_inspect_page_show_sight(VsInspectPage *self);
/* Gets the frames on either side ready for the editor, and the next one's depth and place. */
void vs_inspect_page_look_ahead(VsInspectPage *self);
