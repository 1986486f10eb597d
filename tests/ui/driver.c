#include "tests/ui/driver.h"

#include "ui/shortcuts.h"

/* Only ends a test that hangs, so it is far above what anything takes. */
static const gint64 PATIENCE = 90 * G_TIME_SPAN_SECOND;

static GtkWidget *window;

static void collect(GtkWidget *widget, GType type, GPtrArray *found)
{
    if (!widget || !gtk_widget_get_mapped(widget))
        return;
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect(child, type, found);
}

GPtrArray *vs_ui_all(GtkWidget *root, GType type)
{
    GPtrArray *found = g_ptr_array_new();
    collect(root, type, found);
    return found;
}

/* A line for each label. */
static char *read_text(GtkWidget *root)
{
    g_autoptr(GPtrArray) widgets = vs_ui_all(root, GTK_TYPE_WIDGET);
    GString *text = g_string_new("\n");
    for (guint i = 0; i < widgets->len; i++) {
        gpointer widget = widgets->pdata[i];
        const char *line = NULL;
        if (GTK_IS_LABEL(widget))
            line = gtk_label_get_text(widget);
        else if (GTK_IS_INSCRIPTION(widget))
            line = gtk_inscription_get_text(widget);
        if (line)
            g_string_append_printf(text, "%s\n", line);
    }
    return g_string_free(text, FALSE);
}

gboolean vs_ui_has_text(GtkWidget *root, const char *part)
{
    g_autofree char *text = read_text(root);
    return strstr(text, part) != NULL;
}

gboolean vs_ui_shows(const char *part)
{
    return vs_ui_has_text(window, part);
}

static void set_flag(gpointer flag)
{
    *(gboolean *)flag = TRUE;
}

void vs_ui_rest(guint milliseconds)
{
    gboolean over = FALSE;
    g_timeout_add_once(milliseconds, set_flag, &over);
    while (!over)
        g_main_context_iteration(NULL, TRUE);
}

void vs_ui_turn(gint64 since, const char *awaited)
{
    if (g_get_monotonic_time() - since > PATIENCE)
        g_error("waited in vain at %s\nThe window shows:%s", awaited, read_text(window));
    vs_ui_rest(10);
}

void vs_ui_open(const char *project)
{
    GApplication *application = g_application_get_default();
    g_autoptr(GFile) folder = project ? g_file_new_for_path(project) : NULL;
    if (folder)
        g_application_open(application, &folder, 1, "");
    else
        g_application_activate(application);
    g_set_weak_pointer(&window, gtk_application_get_windows(GTK_APPLICATION(application))->data);
    VS_WAIT_UNTIL(gtk_widget_get_width(window) > 0);
}

void vs_ui_close(void)
{
    gtk_window_close(GTK_WINDOW(window));
    VS_WAIT_UNTIL(!window);
}

GtkWidget *vs_ui_window(void)
{
    return window;
}

GtkWidget *vs_ui_front(void)
{
    AdwDialog *dialog = adw_application_window_get_visible_dialog(ADW_APPLICATION_WINDOW(window));
    return dialog ? GTK_WIDGET(dialog) : window;
}

VsStudy *vs_ui_study(void)
{
    return vs_window_get_study(VS_WINDOW(window));
}

static gpointer find(GtkWidget *root, GType type, const char *name)
{
    g_autoptr(GPtrArray) widgets = vs_ui_all(root, type);
    for (guint i = 0; i < widgets->len; i++) {
        gpointer widget = widgets->pdata[i];
        if (!name || g_str_equal(gtk_widget_get_name(widget), name) ||
            g_strcmp0(gtk_buildable_get_buildable_id(widget), name) == 0)
            return widget;
    }
    return NULL;
}

static gpointer await(GtkWidget *root, GType type, const char *name)
{
    for (gint64 since = g_get_monotonic_time(); !find(root, type, name);)
        vs_ui_turn(since, name ? name : g_type_name(type));
    return find(root, type, name);
}

gpointer vs_ui_first(GtkWidget *root, GType type)
{
    return await(root, type, NULL);
}

gpointer vs_ui_named(GtkWidget *root, const char *name)
{
    return await(root, GTK_TYPE_WIDGET, name);
}

GtkWidget *vs_ui_button(const char *label)
{
    g_autofree char *line = g_strdup_printf("\n%s\n", label);
    g_autoptr(GPtrArray) widgets = vs_ui_all(vs_ui_front(), GTK_TYPE_WIDGET);
    /* From the inside out, since an expander's own row is what opens it. */
    for (guint i = widgets->len; i-- > 0;) {
        GtkWidget *widget = widgets->pdata[i];
        gboolean clickable =
            GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_LIST_BOX_ROW(widget);
        if (clickable && gtk_widget_is_sensitive(widget) &&
            (vs_ui_has_text(widget, line) ||
             g_strcmp0(gtk_widget_get_tooltip_text(widget), label) == 0))
            return widget;
    }
    return NULL;
}

void vs_ui_click(const char *label)
{
    for (gint64 since = g_get_monotonic_time(); !vs_ui_button(label);)
        vs_ui_turn(since, label);
    GtkWidget *button = vs_ui_button(label);
    if (GTK_IS_BUTTON(button))
        g_signal_emit_by_name(button, "clicked");
    else
        gtk_widget_activate(button);
}

static gboolean is_triggered(GtkShortcutTrigger *trigger, GtkShortcutTrigger *pressed)
{
    if (!GTK_IS_ALTERNATIVE_TRIGGER(trigger))
        return gtk_shortcut_trigger_equal(trigger, pressed);
    GtkAlternativeTrigger *either = GTK_ALTERNATIVE_TRIGGER(trigger);
    return is_triggered(gtk_alternative_trigger_get_first(either), pressed) ||
           is_triggered(gtk_alternative_trigger_get_second(either), pressed);
}

GPtrArray *vs_ui_shortcuts(void)
{
    GPtrArray *shortcuts = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(window);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (g_strcmp0(gtk_event_controller_get_name(controller), VS_SHORTCUT_CONTROLLER) != 0)
            continue;
        for (guint j = 0; j < g_list_model_get_n_items(G_LIST_MODEL(controller)); j++)
            g_ptr_array_add(shortcuts, g_list_model_get_item(G_LIST_MODEL(controller), j));
    }
    return shortcuts;
}

gboolean vs_ui_try_keys(const char *keys)
{
    g_autoptr(GtkShortcutTrigger) pressed = gtk_shortcut_trigger_parse_string(keys);
    g_autoptr(GPtrArray) shortcuts = vs_ui_shortcuts();
    for (guint i = 0; i < shortcuts->len; i++) {
        GtkShortcut *shortcut = shortcuts->pdata[i];
        if (is_triggered(gtk_shortcut_get_trigger(shortcut), pressed) &&
            gtk_shortcut_action_activate(gtk_shortcut_get_action(shortcut), 0, window,
                                         gtk_shortcut_get_arguments(shortcut)))
            return TRUE;
    }
    return FALSE;
}

void vs_ui_press(const char *keys)
{
    for (gint64 since = g_get_monotonic_time(); !vs_ui_try_keys(keys);)
        vs_ui_turn(since, keys);
}

void vs_ui_type(GtkWidget *widget, const char *text)
{
    gtk_editable_set_text(vs_ui_first(widget, GTK_TYPE_TEXT), text);
}

void vs_ui_enter(GtkWidget *widget, const char *text)
{
    vs_ui_type(widget, text);
    g_signal_emit_by_name(vs_ui_first(widget, GTK_TYPE_TEXT), "activate");
}

void vs_ui_drag_slider(GtkWidget *widget, double value)
{
    gboolean handled = FALSE;
    g_signal_emit_by_name(vs_ui_first(widget, GTK_TYPE_SCALE), "change-value", GTK_SCROLL_JUMP,
                          value, &handled);
}

gpointer vs_ui_controller(GtkWidget *widget, GType type)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (G_OBJECT_TYPE(controller) == type)
            return controller; /* the widget keeps it */
    }
    g_error("%s has no %s", G_OBJECT_TYPE_NAME(widget), g_type_name(type));
}

void vs_ui_drop_folder(GtkWidget *widget, const char *path)
{
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_auto(GValue) files = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                       gdk_file_list_new_from_array(&folder, 1));
    gboolean accepted = FALSE;
    g_signal_emit_by_name(vs_ui_controller(widget, GTK_TYPE_DROP_TARGET), "drop", &files, 0.0, 0.0,
                          &accepted);
    g_assert_true(accepted);
}

guint32 vs_ui_color_at(GtkWidget *widget, int x, int y)
{
    GtkSnapshot *snapshot = gtk_snapshot_new();
    GTK_WIDGET_GET_CLASS(widget)->snapshot(widget, snapshot);
    g_autoptr(GskRenderNode) drawing = gtk_snapshot_free_to_node(snapshot);

    guint32 pixel = 0;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (guchar *)&pixel, CAIRO_FORMAT_ARGB32, 1, 1, sizeof pixel);
    cairo_t *cr = cairo_create(surface);
    cairo_translate(cr, -x, -y);
    if (drawing)
        gsk_render_node_draw(drawing, cr);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return pixel & 0xffffff;
}
