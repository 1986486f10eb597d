#include "ui/shortcuts.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const char *title;
    const char *action; /* with its target; NULL makes the entry a heading */
    const char *keys;   /* alternatives have a space between them */
} Shortcut;

static const Shortcut shortcuts[] = {
    {N_("General"), NULL, NULL},
    {N_("New project"), "win.new-project", "<Control>n"},
    {N_("Open a project"), "win.open-project", "<Control>o"},
    {N_("Open a review pack"), "win.open-pack", "<Control><Shift>o"},
    {N_("Train on the sample project"), "win.sample", "<Control><Shift>n"},
    {N_("Close the project"), "win.close-project", "<Control>w"},
    {N_("Go to Data"), "win.page::data", "<Alt>1"},
    {N_("Go to Train"), "win.page::train", "<Alt>2"},
    {N_("Go to Inspect"), "win.page::inspect", "<Alt>3"},
    {N_("Go to Review"), "win.page::review", "<Alt>4"},
    {N_("Go to Export"), "win.page::export", "<Alt>5"},
    {N_("New run"), "win.new-run", "<Control>t"},
    {N_("Previous run"), "win.step-run(-1)", "<Alt>Page_Up"},
    {N_("Next run"), "win.step-run(1)", "<Alt>Page_Down"},
    {N_("Cut videos into frames"), "win.cut-videos", "<Control><Shift>f"},
    {N_("Translate pictures or videos"), "win.translate", "<Control><Shift>t"},
    {N_("Cancel reading or exporting"), "job.cancel", "Escape"},
    {N_("Keyboard shortcuts"), "win.shortcuts", "<Control>question"},
    {N_("About Verisim"), "win.about", "F1"},
    {N_("Save the run and quit"), "win.quit", "<Control>q"},

    {N_("Data"), NULL, NULL},
    {N_("Show or hide masks"), "data.show-masks", "m"},
    {N_("Add synthetic pictures"), "data.add(0)", "<Control>i"},
    {N_("Add real frames"), "data.add(1)", "<Control><Shift>i"},
    {N_("Edit the class that has the focus"), "data.edit-class((0,-1))", "F2"},
    {N_("Apply a class file"), "data.apply-classes", "<Control>k"},
    {N_("Edit the splits"), "data.splits", "<Control>g"},
    {N_("Leave out or bring back the frame that has the focus"), "data.toggle-frame", "x"},
    {N_("Leave out or bring back all frames shown"), "data.toggle-shown", "<Control><Shift>x"},
    {N_("Read the folder that has the focus afresh"), "data.read-again(int64 0)", "F5"},
    {N_("Point to its new place"), "data.relink(int64 0)", "<Control>m"},
    {N_("Remove it from the project"), "data.remove(int64 0)", "Delete"},

    {N_("Train"), NULL, NULL},
    {N_("One run"), "train.view::run", "<Control>1"},
    {N_("Compare runs"), "train.view::compare", "<Control>2"},
    {N_("The queue and sweeps"), "train.view::queue", "<Control>3"},
    {N_("Pause"), "run.pause", "<Control>p"},
    {N_("Resume"), "run.resume", "<Control>r"},
    {N_("Stop and save"), "run.stop", "<Control>period"},
    {N_("Train for longer"), "run.extend", "<Control>l"},
    {N_("Fork from the step shown"), "run.fork", "<Control>b"},
    {N_("Replay the run"), "run.replay", "<Control><Shift>y"},
    {N_("Keep a checkpoint as a run"), "run.keep", "<Control>k"},
    {N_("Follow a warning’s advice"), "warning.follow", "<Control><Shift>b"},
    {N_("Earlier preview"), "timeline.step(-1)", "bracketleft"},
    {N_("Later preview"), "timeline.step(1)", "bracketright"},
    {N_("Earlier checkpoint"), "timeline.checkpoint(-1)", "comma braceleft"},
    {N_("Later checkpoint"), "timeline.checkpoint(1)", "period braceright"},
    {N_("The best checkpoint"), "timeline.best", "b"},
    {N_("Back to the present"), "timeline.present", "n"},
    {N_("Losses"), "curves.kind(0)", "l"},
    {N_("Gradient shares"), "curves.kind(1)", "g"},
    {N_("Validation figures"), "curves.kind(2)", "v"},
    {N_("Show where the next term pushes"), "preview.next-term", "h"},
    {N_("Tick or untick the selected run"), "comparison.tick", "x"},
    {N_("Compare the previous frame"), "comparison.frame(-1)", "<Shift>f"},
    {N_("Compare the next frame"), "comparison.frame(1)", "f"},
    {N_("Export the curves as CSV"), "train.export-csv", "<Control><Shift>c"},
    {N_("Export them for TensorBoard"), "train.export-tensorboard", "<Control><Shift>s"},
    {N_("Export the record, for a replay elsewhere"), "train.export-record", "<Control><Shift>e"},
    {N_("Add a run folder"), "train.add-folder", "<Control>i"},
    {N_("Add another tool’s translations"), "train.add-translated", "<Control><Shift>a"},
    {N_("Read an added run afresh"), "run.renew", "<Control><Shift>r"},

    {N_("Queue and Sweeps"), NULL, NULL},
    {N_("Start the queue"), "queue.start", "<Control>Return"},
    {N_("Save its run and stop"), "queue.stop", "<Control><Shift>Return"},
    {N_("Move the entry earlier"), "queue.earlier", "<Alt>Up"},
    {N_("Move it later"), "queue.later", "<Alt>Down"},
    {N_("Retry it"), "queue.retry", "F5"},
    {N_("Remove it"), "queue.remove", "Delete"},
    {N_("Show its run"), "queue.show-run", "r"},
    {N_("Clear the finished entries"), "queue.clear", "<Shift>Delete"},
    {N_("New sweep"), "sweep.new", "<Control>g"},
    {N_("Next sweep"), "sweep.next", "s"},
    {N_("Measure the sweep"), "sweep.measure", "<Control>u"},
    {N_("Save its plot and tables"), "sweep.save", "<Control>s"},

    {N_("Inspect"), NULL, NULL},
    {N_("Previous frame"), "inspect.step(-1)", "Left"},
    {N_("Next frame"), "inspect.step(1)", "Right"},
    {N_("First frame"), "inspect.step(-2147483647)", "Home"},
    {N_("Last frame"), "inspect.step(2147483647)", "End"},
    {N_("Show all frames again"), "inspect.unfilter", "BackSpace"},
    {N_("Pictures"), "inspect.view::pictures", "p"},
    {N_("Confusion table"), "inspect.view::confusion", "c"},
    {N_("Evaluation of all runs"), "inspect.view::evaluation", "e"},
    {N_("Real frames"), "inspect.view::real", "v"},
    {N_("Depth and place"), "inspect.view::navigation", "h"},
    {N_("Train the depth network"), "sight.train", "<Control>b"},
    {N_("Pseudo-labels"), "inspect.view::clean", "u"},
    {N_("Previous pseudo-label"), "clean.step(-1)", "Left"},
    {N_("Next pseudo-label"), "clean.step(1)", "Right"},
    {N_("Play or pause the frames"), "inspect.playing", "k"},
    {N_("Take all corruptions away"), "corruptions.reset", "z"},
    {N_("Earlier checkpoint"), "checkpoint.step(-1)", "bracketleft"},
    {N_("Later checkpoint"), "checkpoint.step(1)", "bracketright"},
    {N_("Side by side"), "inspect.layout::side", "s"},
    {N_("Wipe"), "inspect.layout::wipe", "w"},
    {N_("Move the wipe left"), "view.move-wipe(-1)", "comma"},
    {N_("Move the wipe right"), "view.move-wipe(1)", "period"},
    {N_("No mask"), "inspect.mask::none", "n"},
    {N_("Mask as a fill"), "inspect.mask::fill", "f"},
    {N_("Mask as outlines"), "inspect.mask::outline", "o"},
    {N_("Zoom in"), "view.zoom(1)", "plus equal KP_Add"},
    {N_("Zoom out"), "view.zoom(-1)", "minus KP_Subtract"},
    {N_("Show the whole picture"), "view.zoom(0)", "0"},
    {N_("Pan left"), "view.pan((-1,0))", "<Alt>Left"},
    {N_("Pan right"), "view.pan((1,0))", "<Alt>Right"},
    {N_("Pan up"), "view.pan((0,-1))", "<Alt>Up"},
    {N_("Pan down"), "view.pan((0,1))", "<Alt>Down"},

    {N_("Distortion"), NULL, NULL},
    {N_("Score the run"), "scoring.start", "<Control>d"},
    {N_("Train the segmenter, and score"), "scoring.segment", "<Control>g"},
    {N_("Show or hide the overlay"), "overlay.shown", "d"},
    {N_("All signals combined"), "overlay.signal(0)", "1"},
    {N_("The segmenter alone"), "overlay.signal(1)", "2"},
    {N_("The features alone"), "overlay.signal(2)", "3"},
    {N_("The structure alone"), "overlay.signal(3)", "4"},
    {N_("Raise the threshold"), "overlay.threshold(1)", "t"},
    {N_("Lower the threshold"), "overlay.threshold(-1)", "<Shift>t"},
    {N_("More opaque"), "overlay.opacity(1)", "a"},
    {N_("Less opaque"), "overlay.opacity(-1)", "<Shift>a"},
    {N_("Zoom to the next region"), "regions.next", "r"},
    {N_("Relabel the region"), "regions.relabel(-1)", "<Shift>r"},
    {N_("Ignore the region"), "regions.ignore(-1)", "<Shift>i"},

    {N_("Editing Masks"), NULL, NULL},
    {N_("Start or stop editing"), "inspect.editing", "m"},
    {N_("Brush"), "edit.tool(0)", "b"},
    {N_("Eraser"), "edit.tool(1)", "x"},
    {N_("Restore the original"), "edit.tool(2)", "u"},
    {N_("Polygon"), "edit.tool(3)", "l"},
    {N_("Fill an area"), "edit.tool(4)", "g"},
    {N_("Relabel all of a class"), "edit.tool(5)", "k"},
    {N_("Smart select"), "edit.tool(6)", "q"},
    {N_("Smaller brush or selection"), "edit.grow(-1)", "bracketleft"},
    {N_("Larger brush or selection"), "edit.grow(1)", "bracketright"},
    {N_("Close the polygon"), "edit.close-polygon", "Return KP_Enter"},
    {N_("Drop the shape, or stop editing"), "edit.cancel", "Escape"},
    {N_("Undo"), "edit.undo", "<Control>z"},
    {N_("Redo"), "edit.redo", "<Control><Shift>z <Control>y"},
    {N_("Show the source beside it"), "edit.beside", "s"},
    {N_("Class 1"), "palette.choice(0)", "1 KP_1"},
    {N_("Class 2"), "palette.choice(1)", "2 KP_2"},
    {N_("Class 3"), "palette.choice(2)", "3 KP_3"},
    {N_("Class 4"), "palette.choice(3)", "4 KP_4"},
    {N_("Class 5"), "palette.choice(4)", "5 KP_5"},
    {N_("Class 6"), "palette.choice(5)", "6 KP_6"},
    {N_("Class 7"), "palette.choice(6)", "7 KP_7"},
    {N_("Class 8"), "palette.choice(7)", "8 KP_8"},
    {N_("Class 9"), "palette.choice(8)", "9 KP_9"},
    {N_("Ignored"), "palette.choice(-1)", "i"},
    {N_("Previous class"), "palette.step(-1)", "comma"},
    {N_("Next class"), "palette.step(1)", "period"},
    {N_("The class under the pointer"), "edit.pick", "y"},
    {N_("Back to the original mask"), "palette.original", "<Control>BackSpace"},
    {N_("New class"), "palette.add", "<Control>k"},
    {N_("Next real frame that needs a mask"), "inspect.unlabelled", "j"},
    {N_("Propose a mask"), "palette.propose", "<Control>p"},
    {N_("Accept the proposal"), "palette.accept", "a"},
    {N_("Propose all missing masks"), "real.propose", "<Control><Shift>p"},
    {N_("Train the segmenter"), "real.segment", "<Control>g"},

    {N_("Evaluation"), NULL, NULL},
    {N_("Evaluate runs"), "evaluation.start", "<Control>u"},
    {N_("Save the report"), "evaluation.save", "<Control>s"},

    {N_("Review"), NULL, NULL},
    {N_("New review"), "review.new", "<Control>r"},
    {N_("Do the review that has the focus"), "review.open(-1)", "<Control>g"},
    {N_("Send it to someone"), "review.send(-1)", "<Control>p"},
    {N_("Take in answers"), "review.merge", "<Control>i"},
    {N_("Report"), "review.report", "<Control>u"},
    {N_("Back to all reviews"), "review.leave", "<Alt>Left"},
    {N_("Begin"), "desk.begin", "Return KP_Enter"},
    {N_("Accept"), "desk.choose(1)", "a"},
    {N_("Reject"), "desk.choose(2)", "r"},
    {N_("Unsure"), "desk.choose(3)", "u"},
    {N_("Real, left is better, or box left"), "desk.arrow::Left", "Left"},
    {N_("Generated, right is better, or box right"), "desk.arrow::Right", "Right"},
    {N_("No difference, or box down"), "desk.arrow::Down", "Down"},
    {N_("Box up"), "desk.arrow::Up", "Up"},
    {N_("Undo the last answer"), "desk.undo", "z <Control>z BackSpace"},
    {N_("The computer’s rating of the last picture"), "desk.score", "s"},
    {N_("Show or hide the outlines"), "remarks.outlines", "o"},
    {N_("Wrong anatomy"), "remarks.reason(0)", "1 KP_1"},
    {N_("Label does not fit"), "remarks.reason(1)", "2 KP_2"},
    {N_("Unrealistic"), "remarks.reason(2)", "3 KP_3"},
    {N_("Artifact"), "remarks.reason(3)", "4 KP_4"},
    {N_("Add or remove the box"), "remarks.box", "b"},
    {N_("Narrower box"), "remarks.resize-box((-1,0))", "<Shift>Left"},
    {N_("Wider box"), "remarks.resize-box((1,0))", "<Shift>Right"},
    {N_("Shorter box"), "remarks.resize-box((0,-1))", "<Shift>Up"},
    {N_("Taller box"), "remarks.resize-box((0,1))", "<Shift>Down"},
    {N_("Write a comment"), "remarks.comment", "c"},

    {N_("Review report"), NULL, NULL},
    {N_("Save as HTML and CSV"), "report.save", "<Control>s"},

    {N_("Export"), NULL, NULL},
    {N_("Export the dataset"), "export.start", "<Control>e"},
    {N_("Open the exported folder"), "export.open", "<Control><Shift>e"},
    {N_("Save the model for other programs"), "model.save", "<Control><Shift>s"},
};

static gboolean is_behind_dialog(GtkWidget *widget)
{
    AdwDialog *dialog = adw_application_window_get_visible_dialog(
        ADW_APPLICATION_WINDOW(gtk_widget_get_root(widget)));
    return dialog && !gtk_widget_is_ancestor(widget, GTK_WIDGET(dialog));
}

static gboolean activate(G_GNUC_UNUSED GtkWidget *window, GVariant *action, gpointer widget)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_action_parse_detailed_name(g_variant_get_string(action, NULL), &name, &target, NULL);
    if (is_behind_dialog(widget) && !g_str_equal(name, "win.quit"))
        return FALSE;
    /* Unlike gtk_widget_activate_action(), this says whether the action was enabled. */
    g_autoptr(GtkShortcutAction) named = gtk_named_action_new(name);
    return gtk_shortcut_action_activate(named, 0, widget, target);
}

/* GTK's own window-wide shortcuts come after the window's bindings, which take the arrow keys. A
 * controller on the window itself comes before them, and still after an entry that has the focus.
 */
static void on_map(GtkWidget *widget, GtkEventController *controller)
{
    gtk_widget_add_controller(GTK_WIDGET(gtk_widget_get_root(widget)), g_object_ref(controller));
}

static void on_unmap(G_GNUC_UNUSED GtkWidget *widget, GtkEventController *controller)
{
    gtk_widget_remove_controller(gtk_event_controller_get_widget(controller), controller);
}

void vs_shortcuts_install(GtkWidget *widget, const char *prefix)
{
    GtkEventController *controller = gtk_shortcut_controller_new();
    gtk_event_controller_set_static_name(controller, VS_SHORTCUT_CONTROLLER);
    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        if (!shortcuts[i].action || !g_str_has_prefix(shortcuts[i].action, prefix))
            continue;
        g_autofree char *trigger = g_strdelimit(g_strdup(shortcuts[i].keys), " ", '|');
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(controller),
            gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(trigger),
                                            gtk_callback_action_new(activate, widget, NULL), "s",
                                            shortcuts[i].action));
    }
    g_object_set_data_full(G_OBJECT(widget), VS_SHORTCUT_CONTROLLER, controller, g_object_unref);
    g_signal_connect(widget, "map", G_CALLBACK(on_map), controller);
    g_signal_connect(widget, "unmap", G_CALLBACK(on_unmap), controller);
}

/* One grid of plain labels: a styled row for each key would stall the window while it is built. */
static GtkWidget *table_new(void)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 48, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(grid), "shortcut-table");
    for (int i = 0; i < (int)G_N_ELEMENTS(shortcuts); i++) {
        GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "label", _(shortcuts[i].title), "xalign",
                                        0.0, "hexpand", TRUE, NULL);
        gtk_grid_attach(grid, title, 0, i, 1, 1);
        if (!shortcuts[i].action) {
            gtk_widget_add_css_class(title, "heading");
            continue;
        }
        g_autofree char *first = g_strndup(shortcuts[i].keys, strcspn(shortcuts[i].keys, " "));
        guint key = 0;
        GdkModifierType modifiers = 0;
        gtk_accelerator_parse(first, &key, &modifiers);
        g_autofree char *text = gtk_accelerator_get_label(key, modifiers);
        GtkWidget *keys =
            g_object_new(GTK_TYPE_LABEL, "label", text, "halign", GTK_ALIGN_END, NULL);
        gtk_widget_add_css_class(keys, "keys");
        gtk_grid_attach(grid, keys, 1, i, 1, 1);
    }
    return GTK_WIDGET(grid);
}

AdwDialog *vs_shortcuts_dialog_new(void)
{
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                       GTK_POLICY_NEVER, "child", table_new(), NULL);
    AdwToolbarView *view = g_object_new(ADW_TYPE_TOOLBAR_VIEW, "content", scroller, NULL);
    adw_toolbar_view_add_top_bar(view, adw_header_bar_new());
    return g_object_new(ADW_TYPE_DIALOG, "title", _("Keyboard Shortcuts"), "content-width", 460,
                        "content-height", 600, "child", view, NULL);
}
