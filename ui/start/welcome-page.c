#include "ui/start/welcome-page.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsWelcomePage {
    AdwBin parent_instance;
    GtkLabel *sample_note;
};

G_DEFINE_FINAL_TYPE(VsWelcomePage, vs_welcome_page, ADW_TYPE_BIN)

char *vs_sample_folder(void)
{
    return g_build_filename(g_get_home_dir(), "verisim-sample", NULL);
}

static void vs_welcome_page_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_WELCOME_PAGE);
    G_OBJECT_CLASS(vs_welcome_page_parent_class)->dispose(object);
}

static void vs_welcome_page_class_init(VsWelcomePageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_welcome_page_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("welcome-page.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsWelcomePage, sample_note);
}

static void vs_welcome_page_init(VsWelcomePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autofree char *folder = vs_sample_folder();
    g_autofree char *path = vs_path_text(folder);
    vs_label_printf(self->sample_note,
                    _("It needs no data: both sides are simulated, the “real” frames too. "
                      "It is kept in %s."),
                    path);
}
