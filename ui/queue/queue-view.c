#include "ui/queue/queue-view.h"

#include "ui/queue/queue-list.h"
#include "ui/queue/sweep-view.h"

GtkWidget *vs_queue_view_new(VsStudy *study)
{
    GtkWidget *view = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_append(GTK_BOX(view), vs_queue_list_new(study));
    gtk_box_append(GTK_BOX(view), gtk_separator_new(GTK_ORIENTATION_VERTICAL));
    gtk_box_append(GTK_BOX(view), vs_sweep_view_new(study));
    return view;
}
