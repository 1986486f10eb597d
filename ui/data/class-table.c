#include "ui/data/class-table.h"

#include <glib/gi18n-lib.h>

#include "app/project/class-balance.h"
#include "app/project/project-classes.h"
#include "ui/pictures/swatch.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { MAX_ROWS = 64 };
enum { SWATCH_COLUMN, NAME_COLUMN, FIRST_SHARE_COLUMN };

struct _VsClassTable {
    GtkBox parent_instance;
    AdwBin *card;
    GtkLabel *warning, *remark;
    GtkWidget *hint;
};

G_DEFINE_FINAL_TYPE(VsClassTable, vs_class_table, GTK_TYPE_BOX)

static GtkWidget *cell_new(const char *text, double xalign, const char *style_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", xalign, NULL);
    gtk_widget_add_css_class(label, style_class);
    return label;
}

static GtkWidget *bar_new(const char *name, VsDomainKind domain, double share, gboolean unequal)
{
    g_autofree char *text = g_strdup_printf(_("%.1f%%"), 100 * share);
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", share, "text", text,
                                  "show-text", TRUE, NULL);
    gtk_widget_add_css_class(bar, "share");
    vs_widget_set_style(bar, "warning", unequal);
    g_autofree char *label = g_strjoin(", ", name, vs_domain_title(domain), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(bar), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    return bar;
}

static GtkWidget *class_button_new(const VsProjectSnapshot *snapshot, VsDomainKind domain,
                                   const VsClass *class, gboolean unequal)
{
    GtkWidget *share = class->ignored ? cell_new(_("ignored"), 1, "dim-label")
                                      : bar_new(class->name, domain, class->share, unequal);
    g_autofree char *tip = g_strdup_printf(
        domain == VS_REAL ? _("Edit Real “%s”") : _("Edit Synthetic “%s”"), class->name);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", share, "tooltip-text", tip,
                                     "has-frame", FALSE, NULL);
    guint place = 0;
    g_ptr_array_find(snapshot->domains[domain].classes, class, &place);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "(ii)", domain, place);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "data.edit-class");
    return button;
}

static void attach_name(GtkGrid *grid, int row, const VsClass *class, const char *text,
                        const char *style_class)
{
    VsSwatch *swatch = g_object_new(VS_TYPE_SWATCH, NULL);
    vs_swatch_set_class(swatch, class);
    gtk_grid_attach(grid, GTK_WIDGET(swatch), SWATCH_COLUMN, row, 1, 1);

    GtkWidget *name = cell_new(text, 0, style_class);
    g_object_set(name, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-text", text,
                 NULL);
    gtk_grid_attach(grid, name, NAME_COLUMN, row, 1, 1);
}

/* A line for their sum, and one for each class in it. Returns the next free row. */
static int attach_several(GtkGrid *grid, int row, const VsProjectSnapshot *snapshot,
                          const VsClassMatch *match)
{
    attach_name(grid, row, NULL, match->name, "body");
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        gtk_grid_attach(
            grid, bar_new(match->name, domain, match->share[domain], vs_match_is_unequal(match)),
            FIRST_SHARE_COLUMN + domain, row, 1, 1);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        for (guint i = 0; i < match->in[domain]->len; i++) {
            const VsClass *class = g_ptr_array_index(match->in[domain], i);
            g_autofree char *name = g_strconcat("↳ ", class->name, NULL);
            attach_name(grid, ++row, class, name, "caption");
            gtk_grid_attach(grid, class_button_new(snapshot, domain, class, FALSE),
                            FIRST_SHARE_COLUMN + domain, row, 1, 1);
        }
    }
    return row + 1;
}

static int attach_match(GtkGrid *grid, int row, const VsProjectSnapshot *snapshot,
                        const VsClassMatch *match)
{
    const VsClass *in[VS_DOMAIN_COUNT] = {NULL};
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        if (match->in[domain]->len > 1)
            return attach_several(grid, row, snapshot, match);
        in[domain] = match->in[domain]->len ? g_ptr_array_index(match->in[domain], 0) : NULL;
    }
    const VsClass *synthetic = in[VS_SYNTHETIC], *real = in[VS_REAL];
    g_autofree char *name = synthetic && real && !vs_class_names_equal(synthetic->name, real->name)
                                ? g_strconcat(synthetic->name, " = ", real->name, NULL)
                                : g_strdup(match->name);
    attach_name(grid, row, synthetic ? synthetic : real, name, "body");
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        gtk_grid_attach(
            grid,
            in[domain] ? class_button_new(snapshot, domain, in[domain], vs_match_is_unequal(match))
                       : cell_new("–", 0.5, "dim-label"),
            FIRST_SHARE_COLUMN + domain, row, 1, 1);
    return row + 1;
}

static char *remark_text(const VsProjectSnapshot *snapshot, guint classes)
{
    if (snapshot->domains[VS_SYNTHETIC].masks == 0)
        return g_strdup(_("The synthetic pictures have no masks, so their translations will have "
                          "no labels."));
    if (snapshot->domains[VS_REAL].masks == 0)
        return g_strdup(_("The real frames have no masks, so the class shares cannot be compared. "
                          "Training works without them."));
    if (classes > MAX_ROWS)
        return g_strdup_printf(
            _("These are the first %d of %u classes. The command “verisim classes” has all."),
            MAX_ROWS, classes);
    return vs_unmatched_classes_text(snapshot);
}

void vs_class_table_show(VsClassTable *self, const VsProjectSnapshot *snapshot)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 2, "column-spacing", 6, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(grid), "class-shares");
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        gtk_grid_attach(grid, cell_new(vs_domain_title(domain), 0.5, "caption-heading"),
                        FIRST_SHARE_COLUMN + domain, 0, 1, 1);
    const GPtrArray *matches = snapshot->matches;
    int row = 1;
    for (guint i = 0; i < MIN(matches->len, MAX_ROWS); i++)
        row = attach_match(grid, row, snapshot, g_ptr_array_index(matches, i));
    adw_bin_set_child(self->card, GTK_WIDGET(grid));
    gtk_widget_set_visible(GTK_WIDGET(self->card), matches->len > 0);
    gtk_widget_set_visible(self->hint, matches->len > 0);

    g_autofree char *warning = vs_class_balance_warning(snapshot);
    g_autofree char *remark = remark_text(snapshot, matches->len);
    vs_label_show(self->warning, warning);
    vs_label_show(self->remark, remark);
}

static void vs_class_table_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_CLASS_TABLE);
    G_OBJECT_CLASS(vs_class_table_parent_class)->dispose(object);
}

static void vs_class_table_class_init(VsClassTableClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_class_table_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("class-table.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsClassTable, card);
    gtk_widget_class_bind_template_child(widget_class, VsClassTable, warning);
    gtk_widget_class_bind_template_child(widget_class, VsClassTable, remark);
    gtk_widget_class_bind_template_child(widget_class, VsClassTable, hint);
}

static void vs_class_table_init(VsClassTable *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
