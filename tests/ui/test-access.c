/* Every control has a name for screen readers, and every action a shortcut. */
#include "tests/ui/fixtures.h"

static gboolean is_control(GtkWidget *widget)
{
    /* The parts of a title bar, a combo row and a spin button are the toolkit's to name. */
    if (gtk_widget_get_ancestor(widget, GTK_TYPE_WINDOW_CONTROLS) ||
        gtk_widget_get_ancestor(widget, ADW_TYPE_COMBO_ROW) ||
        GTK_IS_SPIN_BUTTON(gtk_widget_get_parent(widget)))
        return FALSE;
    GtkAccessibleRole role = gtk_accessible_get_accessible_role(GTK_ACCESSIBLE(widget));
    return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_SCALE(widget) ||
           GTK_IS_ENTRY(widget) || GTK_IS_SPIN_BUTTON(widget) || GTK_IS_SWITCH(widget) ||
           GTK_IS_DROP_DOWN(widget) || GTK_IS_LIST_BASE(widget) || GTK_IS_PROGRESS_BAR(widget) ||
           role == GTK_ACCESSIBLE_ROLE_IMG || role == GTK_ACCESSIBLE_ROLE_SLIDER;
}

static gboolean has_name(GtkWidget *widget)
{
    GtkAccessible *accessible = GTK_ACCESSIBLE(widget);
    g_autoptr(GPtrArray) labels = vs_ui_all(widget, GTK_TYPE_LABEL);
    return gtk_test_accessible_has_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL) ||
           gtk_test_accessible_has_relation(accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY) ||
           (GTK_IS_BUTTON(widget) && (labels->len > 0 || gtk_widget_get_tooltip_text(widget))) ||
           (GTK_IS_MENU_BUTTON(gtk_widget_get_parent(widget)) &&
            gtk_widget_get_tooltip_text(gtk_widget_get_parent(widget)));
}

static gboolean has_shortcut(const char *action)
{
    g_autoptr(GPtrArray) shortcuts = vs_ui_shortcuts();
    for (guint i = 0; i < shortcuts->len; i++) {
        const char *named =
            g_variant_get_string(gtk_shortcut_get_arguments(shortcuts->pdata[i]), NULL);
        if (g_str_has_prefix(named, action) && strchr("(:", named[strlen(action)]))
            return TRUE;
    }
    return FALSE;
}

static void check_actions(GtkWidget *widget)
{
    const char *name = NULL;
    GType owner = 0;
    const GVariantType *parameter = NULL;
    const char *property = NULL;
    for (guint i = 0; gtk_widget_class_query_action(GTK_WIDGET_GET_CLASS(widget), i, &owner, &name,
                                                    &parameter, &property);
         i++)
        if (owner == G_OBJECT_TYPE(widget) && !has_shortcut(name))
            g_test_fail_printf("%s has no shortcut", name);
}

static void check_screen(const char *text)
{
    VS_WAIT_FOR_TEXT(text);
    g_autoptr(GPtrArray) widgets = vs_ui_all(vs_ui_front(), GTK_TYPE_WIDGET);
    int controls = 0;
    for (guint i = 0; i < widgets->len; i++) {
        GtkWidget *widget = widgets->pdata[i];
        if (g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Vs"))
            check_actions(widget);
        controls += is_control(widget);
        if (is_control(widget) && !has_name(widget)) {
            g_test_message("beside “%s”, a %s in a %s has no name", text,
                           G_OBJECT_TYPE_NAME(widget),
                           G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
            g_test_fail();
        }
    }
    g_assert_cmpint(controls, >, 0);
}

static void check_dialog(const char *keys, const char *text)
{
    if (keys)
        vs_ui_press(keys);
    check_screen(text);
    g_assert_false(vs_ui_try_keys("<Control>n"));
    adw_dialog_close(ADW_DIALOG(vs_ui_front()));
    VS_WAIT_UNTIL(!vs_ui_shows(text));
}

static void test_welcome(void)
{
    vs_ui_open(NULL);
    check_screen("Welcome to Verisim");
    check_dialog("<Control>n", "Project Folder");
    check_dialog("<Control><Shift>t", "a picture, a video or a folder");
    check_dialog("<Control>question", "Move the wipe left");
    vs_ui_close();
}

static void test_project(void)
{
    const char *project = vs_fixture_project(vs_test_folder());
    vs_fixture_run(project, "earlier", 1);
    vs_fixture_run(project, "first", 2);
    vs_ui_open(project);
    check_screen("Classes and Their Shares");
    check_dialog("<Control>i", "Add Synthetic Pictures");
    check_dialog("<Control>g", "Frames: ");
    vs_ui_click("Edit Real “liver”");
    check_dialog(NULL, "Merge Into");
    vs_ui_press("<Control>t");
    vs_ui_click("All Settings");
    vs_ui_named(vs_ui_front(), "field_of_view");
    check_dialog(NULL, "All Settings");
    vs_ui_press("<Alt>2");
    check_screen("After Step 2");
    check_dialog("<Control>l", "How many further steps");
    check_dialog("<Control>b", "Begin From");
    check_dialog("<Control><Shift>y", "the same bits");
    check_dialog("<Control>i", "A run from a cluster");
    check_dialog("<Control>k", "becomes a finished run");
    vs_ui_press("<Control>2");
    check_screen("first, step 2");
    vs_ui_press("<Control>3");
    check_screen("The Queue Is Empty");
    vs_ui_press("<Control>g");
    check_screen("What Varies");
    vs_ui_click("Add to Queue");
    check_screen("Nothing Measured Yet");
    check_screen("Waiting: 15");
    vs_ui_press("<Control>1");
    vs_ui_press("<Alt>3");
    check_screen("1 of 6");
    vs_ui_press("<Control>d");
    check_screen("This frame");
    vs_ui_press("m");
    check_screen("Original Mask");
    check_dialog("<Control>k", "It becomes part of the project");
    vs_ui_press("v");
    check_screen("Proposals to check");
    vs_ui_press("c");
    check_screen("Mean score");
    vs_ui_press("e");
    check_screen("Not Evaluated Yet");
    check_dialog("<Control>u", "What Is Measured");
    vs_ui_press("<Alt>4");
    check_screen("No Reviews Yet");
    check_dialog("<Control>r", "From These Runs");
    vs_ui_press("<Control>r");
    vs_ui_click("Make the Review");
    check_screen("Your name or initials");
    vs_ui_type(vs_ui_named(vs_ui_window(), "reviewer"), "A");
    vs_ui_press("Return");
    check_screen("Is something wrong?");
    vs_ui_press("<Alt>Left");
    check_screen("Nobody has begun");
    vs_ui_press("<Alt>5");
    check_screen("What Goes In");
    vs_ui_close();
}

static void test_to_virtual(void)
{
    const char *folder = vs_test_folder();
    const char *project = vs_fixture_project(folder);
    vs_fixture_virtual_run(project, "back", vs_fixture_path(folder, "surgery"));
    vs_ui_open(project);
    vs_ui_press("<Alt>3");
    check_screen("Cleaned");
    vs_ui_press("h");
    check_screen("Train Depth Network");
    vs_ui_press("u");
    check_screen("clean frames");
    vs_ui_close();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/access/welcome", test_welcome);
    g_test_add_func("/access/project", test_project);
    g_test_add_func("/access/to-virtual", test_to_virtual);
    return vs_harness_run(g_test_run);
}
