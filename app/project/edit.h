/* What a user can change in a project, for vs_project_change(). An edit copies its arguments and
 * does nothing until then. Where `domain` is VS_ANY_DOMAIN, a name must be in only one of them. */
#pragma once

#include "app/project/project.h"

typedef struct VsEdit VsEdit;

void vs_edit_free(VsEdit *edit);
/* An array that owns its edits. It takes `first`, unless that is NULL. */
GPtrArray *vs_edits_new(VsEdit *first);
/* Reads the files that they need, so that a bad one is refused before any slow work. A change does
 * this by itself. `edits` may be NULL. */
gboolean vs_edits_prepare(const GPtrArray *edits, GError **error);

/* What becomes of some classes. Classes of a domain that get one name are merged. */
typedef struct {
    VsDomainKind domain;
    gint64 dataset; /* 0 for any */
    char *folder;   /* or the dataset as vs_dataset_is_called() takes it; NULL for any */
    int value;      /* -1 to go by `class` */
    char *class;    /* its present name */
    gboolean reset; /* forgets its earlier edits, and does nothing else */
    char *name;     /* NULL to keep it */
    int color;      /* -1 to keep it */
    int ignored;    /* -1 to keep it */
    /* A class of the other domain, by name or value; "none"; "" for automatic; NULL to keep it. */
    char *partner;
    guint row; /* of its file, for messages */
} VsClassRule;

/* An array of VsClassRule that owns their texts. */
GArray *vs_class_rules_new(void);
/* Adds one that selects and changes nothing yet. It lasts until the next is added. */
VsClassRule *vs_class_rules_add(GArray *rules, VsDomainKind domain);

/* Takes `rules`. */
VsEdit *vs_edit_classes(GArray *rules);
/* Rules that name no domain are for the folders that the same change adds, if it adds any. */
VsEdit *vs_edit_classes_from(const char *path);
VsEdit *vs_edit_reset_classes(void);

/* Each of `groups` is a group's name, or several between commas. */
VsEdit *vs_edit_move_groups(VsDomainKind domain, const char *const *groups, VsSplit split);
/* Deals whole groups at random, so that the splits' frames come near `shares`. VS_ANY_DOMAIN is
 * each domain by itself. */
VsEdit *vs_edit_deal(VsDomainKind domain, const double shares[VS_SPLIT_COUNT], guint64 seed);

/* Some frames. Each list may be NULL. */
typedef struct {
    VsDomainKind domain;
    GStrv frames;   /* their names, or their files' names or paths */
    GStrv groups;   /* as for vs_edit_move_groups() */
    GStrv problems; /* as vs_problem_kind_name(), of kinds that vs_problem_can_be_left_out() */
    char *list;     /* a text file with more `frames`, one a line */
    gboolean all;
} VsFrameChoice;

gboolean vs_problem_can_be_left_out(VsProblemKind kind);
/* Leaves them out of training and export, or brings them back. Blank frames always stay out. */
VsEdit *vs_edit_leave_out(const VsFrameChoice *choice, gboolean left_out);

/* In these two, `folder` is the dataset as vs_dataset_is_called() takes it. */

/* Points a dataset to where its frames are now, or to the folder above them. With a NULL `folder`
 * it is every missing dataset whose frames are there. `masks` is needed only if they have moved
 * apart from the frames. */
VsEdit *vs_edit_relink(VsDomainKind domain, const char *folder, const char *place,
                       const char *masks);
/* Forgets a dataset. Its files stay. */
VsEdit *vs_edit_remove(VsDomainKind domain, const char *folder);
