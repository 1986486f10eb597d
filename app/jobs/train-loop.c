#include "app/jobs/train-loop.h"

#include "app/jobs/job-private.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static void answer(const VsTrainLoop *loop, const VsOrder *order, const GError *refusal)
{
    VsOrderAnswer answer = {vs_training_steps_done(loop->training),
                            refusal ? refusal->message : NULL};

    if (order->id)
        vs_control_answer(loop->run->folder, order->id, &answer);
}

static gboolean check_order(const VsTrainLoop *loop, const VsOrder *order, GError **error)
{
    int done = vs_training_steps_done(loop->training);
    g_autoptr(VsSettings) trial = vs_run_settings_at(loop->run->record, done);

    for (guint i = 0; i < order->changes->len; i++) {
        const VsChange *change = order->changes->pdata[i];
        if (!vs_settings_set(trial, change->name, change->text, error))
            return FALSE;
    }
    return order->action != VS_ACTION_SAVE || done > 0 ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("The run has no step to save yet"));
}

/* This rank's next order that can be carried out whole, or NULL. */
static VsOrder *take_order(const VsTrainLoop *loop, gboolean paused)
{
    g_autoptr(VsOrder) order =
        vs_inbox_take(loop->inbox, paused, vs_training_steps_done(loop->training) > 0);
    g_autoptr(GError) refusal = NULL;

    if (order && check_order(loop, order, &refusal))
        return g_steal_pointer(&order);
    if (order && order->id)
        answer(loop, order, refusal);
    else if (order)
        vs_job_note(loop->job, "%s", refusal->message);
    return vs_job_may_continue(loop->job, NULL) ? NULL : vs_order_new(VS_ACTION_STOP);
}

/* Rank 0 steers the run, and any rank may stop it. */
static gboolean agree_on_order(const VsTeam *team, VsOrder **order, GError **error)
{
    gboolean counts = *order && (team->rank == 0 || (*order)->action == VS_ACTION_STOP);
    g_autofree char *own = counts ? vs_order_print(*order) : g_strdup("");
    g_auto(GStrv) texts = team->gather(team, own, error);

    if (!texts)
        return FALSE;
    if (team->rank > 0) {
        g_clear_pointer(order, vs_order_free);
        if (*texts[0] && !(*order = vs_order_parse(texts[0], error)))
            return FALSE;
    }
    for (int rank = 1; texts[rank]; rank++) {
        if (*texts[rank] && *order)
            (*order)->action = VS_ACTION_STOP;
        else if (*texts[rank])
            *order = vs_order_new(VS_ACTION_STOP);
    }
    return TRUE;
}

static gboolean carry_out(const VsTrainLoop *loop, const VsOrder *order, VsRunState *state,
                          GError **error)
{
    VsRunState before = *state;

    for (guint i = 0; i < order->changes->len; i++) {
        const VsChange *change = order->changes->pdata[i];
        if (!vs_training_change(loop->training, change->name, change->text, error))
            return FALSE;
    }
    switch (order->action) {
    case VS_ACTION_SAVE:
        return vs_training_checkpoint(loop->training, error);
    case VS_ACTION_PAUSE:
        *state = VS_RUN_PAUSED;
        break;
    case VS_ACTION_CONTINUE:
        *state = VS_RUN_TRAINING;
        break;
    case VS_ACTION_STOP:
        *state = VS_RUN_STOPPED;
        break;
    default:
        break;
    }
    return *state == before || vs_training_save(loop->training, *state, error);
}

static gboolean take_turn(const VsTrainLoop *loop, VsRunState *state, GError **error)
{
    g_autoptr(VsOrder) order = take_order(loop, *state == VS_RUN_PAUSED);
    gboolean going = loop->team->size == 1 || agree_on_order(loop->team, &order, error);

    if (!order)
        return going && (*state == VS_RUN_PAUSED || vs_training_step(loop->training, error));
    going = going && carry_out(loop, order, state, error);
    answer(loop, order, going ? NULL : *error);
    return going;
}

static gboolean take_turns(const VsTrainLoop *loop, GError **error)
{
    g_autoptr(VsSettings) settings = vs_run_settings_at(loop->run->record, G_MAXINT);
    VsRunState state = VS_RUN_TRAINING;

    while (state != VS_RUN_STOPPED) {
        int done = vs_training_steps_done(loop->training);
        gboolean finished = done >= vs_settings_integer(settings, "steps");

        vs_job_report(loop->job, state == VS_RUN_PAUSED ? _("Paused") : _("Training"), done,
                      loop->last_step);
        if (done >= loop->last_step)
            return vs_training_save(loop->training, finished ? VS_RUN_FINISHED : VS_RUN_STOPPED,
                                    error);
        if (!take_turn(loop, &state, error))
            return FALSE;
    }
    return TRUE;
}

gboolean vs_train_loop(const VsTrainLoop *loop, GError **error)
{
    if (loop->run->writes)
        vs_inbox_listen(loop->inbox, loop->run->folder);

    gboolean saved = take_turns(loop, error);
    vs_inbox_close(loop->inbox);
    return saved;
}
