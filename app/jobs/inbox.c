#include "app/jobs/inbox.h"

#include <glib/gi18n-lib.h>

static const gint64 look_interval = 200 * G_TIME_SPAN_MILLISECOND;
static const gint64 idle_wait = 100 * G_TIME_SPAN_MILLISECOND;

struct VsInbox {
    char *folder;
    GThread *listener;

    GMutex mutex; /* guards the rest */
    GCond arrived, closed;
    GQueue orders;
    gboolean closing;
};

VsInbox *vs_inbox_new(void)
{
    VsInbox *inbox = g_new0(VsInbox, 1);

    g_mutex_init(&inbox->mutex);
    g_cond_init(&inbox->arrived);
    g_cond_init(&inbox->closed);
    return inbox;
}

void vs_inbox_free(VsInbox *inbox)
{
    g_queue_clear_full(&inbox->orders, (GDestroyNotify)vs_order_free);
    g_cond_clear(&inbox->closed);
    g_cond_clear(&inbox->arrived);
    g_mutex_clear(&inbox->mutex);
    g_free(inbox->folder);
    g_free(inbox);
}

static void add(VsInbox *inbox, VsOrder *order)
{
    g_mutex_lock(&inbox->mutex);
    g_queue_push_tail(&inbox->orders, order);
    g_cond_signal(&inbox->arrived);
    g_mutex_unlock(&inbox->mutex);
}

void vs_inbox_act(VsInbox *inbox, VsAction action)
{
    add(inbox, vs_order_new(action));
}

gboolean vs_inbox_change(VsInbox *inbox, const char *name, const char *text, GError **error)
{
    g_mutex_lock(&inbox->mutex);
    gboolean added = vs_orders_add_change(&inbox->orders, name, text, error);
    g_cond_signal(&inbox->arrived);
    g_mutex_unlock(&inbox->mutex);
    return added;
}

static gboolean rest(VsInbox *inbox)
{
    g_mutex_lock(&inbox->mutex);
    if (!inbox->closing)
        g_cond_wait_until(&inbox->closed, &inbox->mutex, g_get_monotonic_time() + look_interval);

    gboolean goes_on = !inbox->closing;
    g_mutex_unlock(&inbox->mutex);
    return goes_on;
}

/* It looks again and again, since a disk that other machines write to tells of no changes. */
static gpointer listen(gpointer data)
{
    VsInbox *inbox = data;
    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    do {
        g_autoptr(GPtrArray) orders = vs_control_take(inbox->folder, unfinished);

        while (orders->len > 0)
            add(inbox, g_ptr_array_steal_index(orders, 0));
    } while (rest(inbox));
    return NULL;
}

void vs_inbox_listen(VsInbox *inbox, const char *run_folder)
{
    inbox->folder = g_strdup(run_folder);
    inbox->listener = g_thread_new("control", listen, inbox);
}

void vs_inbox_close(VsInbox *inbox)
{
    g_mutex_lock(&inbox->mutex);
    inbox->closing = TRUE;
    g_cond_signal(&inbox->closed);
    g_mutex_unlock(&inbox->mutex);
    g_clear_pointer(&inbox->listener, g_thread_join);

    for (VsOrder *order = NULL; (order = vs_inbox_take(inbox, FALSE, TRUE)); vs_order_free(order))
        if (order->id)
            vs_control_answer(
                inbox->folder, order->id,
                &(VsOrderAnswer){.refusal = _("Training ended before the request’s turn")});
}

VsOrder *vs_inbox_take(VsInbox *inbox, gboolean idle, gboolean has_state)
{
    g_mutex_lock(&inbox->mutex);
    if (idle && inbox->orders.length == 0)
        g_cond_wait_until(&inbox->arrived, &inbox->mutex, g_get_monotonic_time() + idle_wait);

    const VsOrder *next = g_queue_peek_head(&inbox->orders);
    VsOrder *order = next && (next->action != VS_ACTION_SAVE || has_state || idle)
                         ? g_queue_pop_head(&inbox->orders)
                         : NULL;
    g_mutex_unlock(&inbox->mutex);
    return order;
}
