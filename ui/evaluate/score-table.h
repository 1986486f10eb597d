/* One table of an evaluation, with its protocol, or with what it is missing. */
#pragma once

#include <gtk/gtk.h>

#include "app/evaluate/report.h"

GtkWidget *vs_score_table_widget_new(const VsScoreTable *table);
/* Wrapped and selectable, and never markup. */
GtkWidget *vs_paragraph_new(const char *text, const char *style_class);
