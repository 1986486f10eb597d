/* The project's folders as rows, whose buttons activate the Data page's actions. */
#pragma once

#include <gtk/gtk.h>

#include "app/project/project.h"

void vs_folder_list_show(GtkListBox *list, const VsProjectSnapshot *snapshot);
/* The dataset with that id, or for 0 the one whose row has the focus. NULL if there is none. */
const VsDataset *vs_folder_list_find(GtkListBox *list, const VsProjectSnapshot *snapshot, gint64 id,
                                     VsDomainKind *domain);
