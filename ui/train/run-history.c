#include "ui/train/run-history.h"

#include <glib/gi18n-lib.h>

#include "ui/wording.h"

char *vs_origin_text(const VsLineage *lineage)
{
    if (lineage->origin == VS_ORIGIN_NONE)
        return NULL;
    if (lineage->origin == VS_ORIGIN_REPLAY)
        return g_strdup_printf(_("Replay of “%s”"), lineage->parent);
    return lineage->step > 0
               ? g_strdup_printf(_("Fork of “%s” at step %d"), lineage->parent, lineage->step)
               : g_strdup_printf(_("Fork of “%s”"), lineage->parent);
}

char *vs_checkpoint_text(int step, int best)
{
    return g_strdup_printf(step == best ? _("Step %d, the best") : _("Step %d"), step);
}

char *vs_changes_text(const VsSettings *before, const VsSettings *after, const char *separator,
                      guint most)
{
    g_autoptr(GArray) differences = vs_settings_differences(before, after);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(differences->len, most); i++) {
        const VsDifference *difference = &g_array_index(differences, VsDifference, i);
        g_string_append(text, i > 0 ? separator : "");
        if (i + 1 == most && differences->len > most)
            g_string_append_printf(text, _("and %u more"), differences->len - i);
        else
            g_string_append_printf(text, "%s %s → %s", vs_setting_title(difference->name),
                                   difference->first ? difference->first : "–",
                                   difference->second ? difference->second : "–");
    }
    return g_string_free(text, FALSE);
}

/* Changes after the same step make one mark. */
static void add_changes(const VsRunRecord *record, GArray *marks)
{
    g_autoptr(VsSettings) settings = vs_settings_copy(record->settings);
    const VsChange *const *changes = (const VsChange *const *)record->changes->pdata;
    int number = 0;
    for (guint i = 0; i < record->changes->len;) {
        int step = changes[i]->step;
        g_autoptr(VsSettings) before = vs_settings_copy(settings);
        for (; i < record->changes->len && changes[i]->step == step; i++)
            vs_settings_set(settings, changes[i]->name, changes[i]->text, NULL);
        char *label = vs_changes_text(before, settings, ", ", G_MAXUINT);
        /* A slider may have come back to where it was, within one pause. */
        if (!*label) {
            g_free(label);
            continue;
        }
        number++;
        VsMark mark = {
            VS_MARK_CHANGE, step,
            VS_NO_STYLE,    number,
            label,          g_strdup_printf(_("%d. After step %d: %s"), number, step, label)};
        g_array_append_val(marks, mark);
    }
}

static void add_mark(GArray *marks, VsMarkKind kind, int step, char *label, char *text)
{
    g_array_append_vals(marks, &(VsMark){kind, step, VS_NO_STYLE, 0, label, text}, 1);
}

static void add_fork(const VsLineage *lineage, GArray *marks)
{
    if (lineage->origin == VS_ORIGIN_FORK)
        add_mark(marks, VS_MARK_FORK, lineage->step, g_strdup_printf(_("fork, %d"), lineage->step),
                 vs_origin_text(lineage));
}

static void add_checkpoints(const VsRunSnapshot *run, gboolean all, GArray *marks)
{
    for (guint i = 0; i < run->checkpoints->len; i++) {
        int step = g_array_index(run->checkpoints, int, i);
        if (step == run->measured->monitor->best_step)
            add_mark(marks, VS_MARK_BEST, step, g_strdup_printf(_("best, %d"), step),
                     g_strdup_printf(_("The best checkpoint, of step %d"), step));
        else if (all && step != run->record->lineage.step) /* which has the fork's mark */
            add_mark(marks, VS_MARK_CHECKPOINT, step, g_strdup_printf("%d", step),
                     g_strdup_printf(_("The checkpoint of step %d"), step));
    }
}

static int compare_marks(gconstpointer first, gconstpointer second)
{
    return ((const VsMark *)first)->step - ((const VsMark *)second)->step;
}

static VsMark *find_same_change(GArray *marks, const VsMark *change)
{
    for (guint i = 0; change->kind == VS_MARK_CHANGE && i < marks->len; i++) {
        VsMark *mark = &g_array_index(marks, VsMark, i);
        if (mark->step == change->step && mark->number == change->number &&
            g_str_equal(mark->label, change->label))
            return mark;
    }
    return NULL;
}

/* A change that runs have in common, as forks and replays do, is marked once, in no run's style. */
static void merge_marks(GArray *marks, const GArray *own, const char *name, int style)
{
    for (guint i = 0; i < own->len; i++) {
        VsMark mark = g_array_index(own, VsMark, i);
        VsMark *same = find_same_change(marks, &mark);
        if (same) {
            g_autofree char *text = same->text;
            same->text = g_strdup_printf("%s, %s", name, text);
            same->style = VS_NO_STYLE;
            continue;
        }
        mark.style = style;
        mark.label = g_strdup(mark.label);
        mark.text = g_strdup_printf("%s · %s", name, mark.text);
        g_array_append_val(marks, mark);
    }
}

static GArray *marks_of(const VsRunSnapshot *run, gboolean all_checkpoints)
{
    GArray *marks = vs_step_marks_new();
    add_checkpoints(run, all_checkpoints, marks);
    add_fork(&run->record->lineage, marks);
    add_changes(run->record, marks);
    return marks;
}

GArray *vs_runs_marks(const GPtrArray *runs)
{
    GArray *marks = runs->len == 1 ? marks_of(runs->pdata[0], TRUE) : vs_step_marks_new();
    /* From the last, since each puts its name in front. */
    for (guint i = runs->len; runs->len > 1 && i-- > 0;) {
        const VsRunSnapshot *run = runs->pdata[i];
        g_autoptr(GArray) own = marks_of(run, FALSE);
        merge_marks(marks, own, run->name, (int)i);
    }
    g_array_sort(marks, compare_marks);
    return marks;
}

guint vs_run_count_changes(const VsRunSnapshot *run)
{
    g_autoptr(GArray) marks = vs_step_marks_new();
    add_changes(run->record, marks);
    return marks->len;
}

/* The curves lag behind the changes, but a replay's record runs ahead of it. */
VsSettings *vs_run_present_settings(const VsRunSnapshot *run)
{
    gboolean replays = run->record->lineage.origin == VS_ORIGIN_REPLAY;
    return vs_run_settings_at(run->record, replays ? run->steps_done : G_MAXINT);
}

void vs_run_add_preview_steps(const VsRunSnapshot *run, GArray *steps)
{
    for (guint i = 0; i < run->previews->len; i++)
        g_array_append_val(steps, ((VsPreview *)run->previews->pdata[i])->step);
}

static char *warning_text(const VsWarning *warning)
{
    static const char *const titles[VS_TROUBLE_COUNT] = {
        [VS_TROUBLE_COLLAPSE] = N_("the translations collapsed"),
        [VS_TROUBLE_NEGATIVE] = N_("the translations were negatives"),
        [VS_TROUBLE_DISCRIMINATOR] = N_("the discriminator had won"),
    };
    const char *title = _(titles[warning->trouble]);
    return warning->ended
               ? g_strdup_printf(_("From step %d to %d, %s"), warning->step, warning->ended, title)
               : g_strdup_printf(_("At step %d, %s"), warning->step, title);
}

char *vs_run_history_text(const VsRunSnapshot *run)
{
    g_autoptr(GArray) events = vs_step_marks_new();
    add_fork(&run->record->lineage, events);
    add_changes(run->record, events);
    const GArray *warnings = run->measured->monitor->warnings;
    for (guint i = 0; i < warnings->len; i++) {
        const VsWarning *warning = &g_array_index(warnings, VsWarning, i);
        add_mark(events, VS_MARK_CHANGE, warning->step, g_strdup(""), warning_text(warning));
    }
    g_array_sort(events, compare_marks);

    GString *text = g_string_new(events->len > 0 ? NULL : _("No changes yet"));
    for (guint i = events->len; i-- > 0;)
        g_string_append_printf(text, "%s\n", g_array_index(events, VsMark, i).text);
    return g_strchomp(g_string_free(text, FALSE));
}
