/* A run's control/: requests to the process that trains it, and that one's answers. */
#pragma once

#include "app/project/run.h"

#define VS_RUN_CONTROL "control"

typedef enum {
    VS_ACTION_NONE,
    VS_ACTION_PAUSE, /* saves a checkpoint, and keeps the lock */
    VS_ACTION_CONTINUE,
    VS_ACTION_SAVE, /* a checkpoint of the present step */
    VS_ACTION_STOP,
} VsAction;

/* Changes that are made together or not at all, and then an action. */
typedef struct {
    GPtrArray *changes; /* VsChange, without their steps */
    VsAction action;
    char *id; /* of the request that it came as, or NULL */
} VsOrder;

VsOrder *vs_order_new(VsAction action);
void vs_order_free(VsOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsOrder, vs_order_free)

/* Replaces an earlier value of the same setting. Fails with VS_ERROR_INVALID_SETTING unless it is
 * a live setting's. */
gboolean vs_order_set(VsOrder *order, const char *name, const char *text, GError **error);
/* The same for "KEY=VALUE". */
gboolean vs_order_assign(VsOrder *order, const char *assignment, GError **error);
/* The same for a queue of VsOrder. A dragged slider sends many values, and only the last counts. */
gboolean vs_orders_add_change(GQueue *orders, const char *name, const char *text, GError **error);
/* As a request holds it: a line for each change, and one for the action. */
char *vs_order_print(const VsOrder *order);
VsOrder *vs_order_parse(const char *text, GError **error);

typedef struct {
    int step;      /* the changes hold from the step after it, and an action's checkpoint is its */
    char *refusal; /* or NULL */
} VsOrderAnswer;

/* For the holder of the lock. */

/* Clears away what was asked of an earlier holder. */
gboolean vs_control_open(const char *run_folder, GError **error);
/* Takes the waiting requests as VsOrder, oldest first, and refuses those that cannot be read.
 * `unfinished` remembers, from call to call, those that may still be being written; it maps texts
 * to numbers, and frees its keys. */
GPtrArray *vs_control_take(const char *run_folder, GHashTable *unfinished);
void vs_control_answer(const char *run_folder, const char *id, const VsOrderAnswer *answer);

/* For the others. */

/* Returns the request's id. */
char *vs_control_send(const char *run_folder, const VsOrder *order, GError **error);
/* Whether the request still waits or is being worked on. */
gboolean vs_control_is_open(const char *run_folder, const char *id);
/* Fails if the request has been taken already. */
gboolean vs_control_withdraw(const char *run_folder, const char *id);
/* Reads the answer and removes it. Fails if there is none. */
gboolean vs_control_collect(const char *run_folder, const char *id, VsOrderAnswer *answer);
