#include "ui/data/class-table.h"

#include <glib/gi18n-lib.h>

#include "app/project/class-balance.h"
#include "ui/pictures/swatch.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { MAX_ROWS = 64 };
enum { SWATCH_COLUMN, NAME_COLUMN, FIRST_SHARE_COLUMN };

struct _VsClassTable {
    GtkBox parent_instance;
    AdwBin *card;
    GtkLabel *remark;
};

G_DEFINE_FINAL_TYPE(VsClassTable, vs_class_table, GTK_TYPE_BOX)

static GtkWidget *cell_new(const char *text, double xalign, const char *style_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", xalign, NULL);
    gtk_widget_add_css_class(label, style_class);
    return label;
}

static GtkWidget *share_cell_new(const VsClassPair *pair, VsDomainKind domain)
{
    const VsClass *class = pair->in[domain];
    if (!class || class->ignored)
        return cell_new(class ? _("ignored") : "–", 1, "dim-label");
    g_autofree char *text = g_strdup_printf(_("%.1f%%"), 100 * class->share);
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", class->share, "text", text,
                                  "show-text", TRUE, NULL);
    gtk_widget_add_css_class(bar, "share");
    vs_widget_set_style(bar, "warning", pair->unequal);
    g_autofree char *name = g_strjoin(", ", class->name, vs_domain_title(domain), NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(bar), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    return bar;
}

static void attach_pair(GtkGrid *grid, int row, const VsClassPair *pair)
{
    const VsClass *class = pair->in[pair->in[VS_SYNTHETIC] ? VS_SYNTHETIC : VS_REAL];
    VsSwatch *swatch = g_object_new(VS_TYPE_SWATCH, NULL);
    vs_swatch_set_class(swatch, class);
    gtk_grid_attach(grid, GTK_WIDGET(swatch), SWATCH_COLUMN, row, 1, 1);

    GtkWidget *name = cell_new(class->name, 0, "body");
    g_object_set(name, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-text",
                 class->name, NULL);
    gtk_grid_attach(grid, name, NAME_COLUMN, row, 1, 1);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        gtk_grid_attach(grid, share_cell_new(pair, domain), FIRST_SHARE_COLUMN + domain, row, 1, 1);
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
        return g_strdup_printf(_("These are the first %d of %u classes."), MAX_ROWS, classes);
    return NULL;
}

void vs_class_table_show(VsClassTable *self, const VsProjectSnapshot *snapshot)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 9, NULL);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        gtk_grid_attach(grid, cell_new(vs_domain_title(domain), 1, "caption-heading"),
                        FIRST_SHARE_COLUMN + domain, 0, 1, 1);
    g_autoptr(GArray) pairs = vs_class_balance(snapshot);
    for (guint i = 0; i < MIN(pairs->len, MAX_ROWS); i++)
        attach_pair(grid, (int)i + 1, &g_array_index(pairs, VsClassPair, i));
    adw_bin_set_child(self->card, GTK_WIDGET(grid));
    gtk_widget_set_visible(GTK_WIDGET(self->card), pairs->len > 0);

    g_autofree char *warning = vs_class_balance_warning(snapshot);
    g_autofree char *remark = remark_text(snapshot, pairs->len);
    vs_label_show(self->remark, warning ? warning : remark);
    vs_widget_set_style(GTK_WIDGET(self->remark), "warning", warning != NULL);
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
    gtk_widget_class_bind_template_child(widget_class, VsClassTable, remark);
}

static void vs_class_table_init(VsClassTable *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
