/* The one table of training settings, and a run's values for them. */
#pragma once

#include "engine/base/image.h"
#include "engine/methods/method.h"

typedef enum {
    VS_SETTING_INTEGER,
    VS_SETTING_NUMBER,
    VS_SETTING_SWITCH, /* "true" or "false" */
    VS_SETTING_CHOICE,
    VS_SETTING_SIZE, /* "WIDTHxHEIGHT"; the range applies to each side */
    VS_SETTING_LIST, /* integers with commas between; the range applies to each */
} VsSettingType;

typedef struct {
    const char *name;
    const char *title; /* title and help are untranslated: pass them through gettext */
    const char *help;
    const char *paper;          /* the value in the `paper` preset */
    const char *quick;          /* and in `quick`, or NULL if it is the same */
    const char *const *choices; /* ends with NULL */
    double minimum, maximum;
    double slider_maximum; /* of a live number: the top of its useful range */
    VsSettingType type;
    gboolean live;     /* may change between two steps */
    gboolean optional; /* only for the methods and terms that list it */
} VsSetting;

const VsSetting *vs_setting_table(gsize *count);
/* NULL if there is none. */
const VsSetting *vs_setting_find(const char *name);
/* Whether some method would take that value. Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_setting_check(const char *name, const char *text, GError **error);

typedef struct VsSettings VsSettings;

/* Every error below is VS_ERROR_INVALID_SETTING, and leaves the values as they were. */

/* The defaults of a method under the preset "quick" or "paper". `method` may have added terms, as
 * in "cut+scc", and NULL is the default one. */
VsSettings *vs_settings_new(const char *method, const char *preset, GError **error);
VsSettings *vs_settings_copy(const VsSettings *settings);
void vs_settings_free(VsSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSettings, vs_settings_free)

/* With its added terms, in the order of their table. */
const char *vs_settings_method(const VsSettings *settings);
/* The same for people, with the feature network if there is one. */
char *vs_settings_method_title(const VsSettings *settings);
const VsMethod *vs_settings_base_method(const VsSettings *settings);
/* Added or built in. */
gboolean vs_settings_has_term(const VsSettings *settings, const VsTerm *term);
/* Only the settings that the method and its terms use can be read or set. */
gboolean vs_settings_uses(const VsSettings *settings, const char *name);
/* The name of the pretrained weights that a step needs, or NULL. */
const char *vs_settings_feature_network(const VsSettings *settings);
/* Whether the real frames are the source, and the renders the target. */
gboolean vs_settings_to_virtual(const VsSettings *settings);
/* Whether a step also learns from real frames without artifacts. */
gboolean vs_settings_need_clean_frames(const VsSettings *settings);
const char *vs_settings_preset(const VsSettings *settings);

/* `steps`, `size` and `seed` are settings like any other. */
gboolean vs_settings_set(VsSettings *settings, const char *name, const char *text, GError **error);
/* Checks the settings against each other. */
gboolean vs_settings_check(const VsSettings *settings, GError **error);

/* The value as text that vs_settings_set() reads back exactly, in any locale. */
const char *vs_settings_text(const VsSettings *settings, const char *name);
double vs_settings_number(const VsSettings *settings, const char *name);
int vs_settings_integer(const VsSettings *settings, const char *name);
gboolean vs_settings_switch(const VsSettings *settings, const char *name);
VsSize vs_settings_size(const VsSettings *settings, const char *name);
/* An array of int. */
GArray *vs_settings_list(const VsSettings *settings, const char *name);

/* The share of `learning_rate` in a step, counted from 0: all of it for half of the run, or for
 * three quarters if the method says so, then falling in a line toward zero. */
double vs_rate_factor(const VsSettings *settings, int step);
