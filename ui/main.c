#include <glib/gi18n-lib.h>
#include <locale.h>

#include "ui/application.h"

int main(int argc, char **argv)
{
    (void)setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, VS_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    g_set_application_name("Verisim");

    g_autoptr(GApplication) application = vs_application_new();
    return g_application_run(application, argc, argv);
}
