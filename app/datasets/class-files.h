/* What a dataset's own files call its classes. Lists hold VsClass, with values, names, perhaps
 * colours, and no counts. */
#pragma once

#include "app/datasets/survey.h"
#include "app/datasets/text.h"

/* An entry such as {"value": 1, "name": "liver", "color": "#d55e00"}, or NULL if it is none. */
VsClass *vs_class_parse(JsonNode *entry);
/* `name` may be NULL. Returns the class, which `list` holds. */
VsClass *vs_classes_declare(GPtrArray *list, guint32 value, const char *name);
/* The VsLabelSteps that turn the colours of `list` into its values. */
GArray *vs_classes_by_color(const GPtrArray *list);

/* Declares a background of 0, and a class for each of `names` that differs in more than spelling:
 * under the value that a classes.json gives it, or else in order of name. Returns the values by
 * name. The table borrows the names. */
GHashTable *vs_classes_number(VsSurvey *survey, const GPtrArray *names);

/* Declares the classes of the layout's file, and then those of a classes.json. A labelmap.txt also
 * has the masks read by colour. A bad file becomes a problem. */
void vs_class_files_read(VsSurvey *survey);
