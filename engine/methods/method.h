/* The tables of translation methods, and of the terms that can be added to any of them. */
#pragma once

#include <glib.h>

typedef struct VsRecipe VsRecipe;
struct VsValue;

/* What the two have in common. The lists end with NULL. */
typedef struct {
    const char *name;
    const char *title;
    const char *summary;         /* untranslated: pass it through gettext */
    const char *const *uses;     /* the optional settings that it reads */
    const char *const *defaults; /* setting, value, ...: where it differs from the table */
} VsMethodPart;

typedef struct {
    VsMethodPart about;
    const char *built_in_term;               /* or NULL */
    const char *const *paper, *const *quick; /* further defaults under that preset, or NULL */
    gboolean decays_late; /* the rate falls through the last quarter, not the last half */
    void (*build_step)(VsRecipe *recipe);
} VsMethod;

typedef struct {
    VsMethodPart about; /* its name is also that of its curve */
    const char *weight; /* a live setting */
    struct VsValue *(*build)(VsRecipe *recipe, struct VsValue *source, struct VsValue *translation);
    const char *built_in_term; /* the next one, if that comes along; else NULL */
} VsTerm;

/* The first is the default. */
const VsMethod *vs_method_table(gsize *count);
/* NULL if there is none. */
const VsMethod *vs_method_find(const char *name);
const VsTerm *vs_term_table(gsize *count);
/* The methods and terms that use an optional setting, as a list for people. */
char *vs_setting_users(const char *name);

/* A title for the name of a loss that a method reports, translated. */
const char *vs_loss_title(const char *name);
/* Losses are listed in rising order of this. */
int vs_loss_order(const char *name);
