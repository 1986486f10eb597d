/* The table of translation methods. The first is the default. */
#pragma once

#include <glib.h>

typedef struct VsRecipe VsRecipe;

typedef struct {
    const char *name;
    const char *title;
    const char *summary;         /* untranslated: pass it through gettext */
    const char *const *defaults; /* setting, value, ..., NULL: where it differs from the table */
    void (*build_step)(VsRecipe *recipe);
} VsMethod;

const VsMethod *vs_method_table(gsize *count);
/* NULL if there is none. */
const VsMethod *vs_method_find(const char *name);

/* A title for the name of a loss that a method reports, translated. */
const char *vs_loss_title(const char *name);
