#include "app/cli/terminal.h"

#include "app/cli/command.h"
#include "engine/backends/mpi/launch.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <unistd.h>

/* A file's name may hold anything, and must not steer the terminal. */
static void write_plainly(const char *text, FILE *stream)
{
    g_autofree char *plain = g_strdup(text);

    for (char *c = plain; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n')
            *c = '?';
    (void)fputs(plain, stream);
}

static void print_out(const char *text)
{
    if (vs_launched_task().rank == 0)
        write_plainly(text, stdout);
}

static void print_error(const char *text)
{
    write_plainly(text, stderr);
}

void vs_terminal_set_up(void)
{
    g_set_print_handler(print_out);
    g_set_printerr_handler(print_error);
    /* A closed pipe or a file size limit then fails a write, instead of killing a run. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

typedef struct {
    VsJob *job;
    gboolean speaks;
    gboolean interactive; /* one line is redrawn; otherwise lines go to a log */
    gint64 started, next_line;
    gint64 stop_asked; /* 0 if not */
} Display;

static void erase_line(const Display *display)
{
    if (display->interactive)
        (void)fputs("\r\033[K", stderr);
}

static char *progress_text(VsProgress progress)
{
    g_autofree char *left =
        progress.seconds_left >= 0 ? vs_duration_text(progress.seconds_left) : NULL;

    if (progress.total == 0)
        return g_strdup(progress.activity);
    if (!left)
        return g_strdup_printf(_("%s: %u of %u"), progress.activity, progress.done, progress.total);
    return g_strdup_printf(_("%s: %u of %u, %s left"), progress.activity, progress.done,
                           progress.total, left);
}

static void on_progress(VsJob *job, Display *display)
{
    VsProgress progress = vs_job_progress(job);
    g_autofree char *text = progress_text(progress);
    gint64 now = g_get_monotonic_time();

    if (display->interactive) {
        erase_line(display);
        g_printerr("%s", text);
    } else if (display->speaks && progress.seconds_left >= 0 &&
               (now >= display->next_line || progress.done == progress.total)) {
        /* Ever rarer, so that the log of a week's run stays readable. */
        display->next_line =
            now + CLAMP((now - display->started) / 10, 2 * G_TIME_SPAN_SECOND, G_TIME_SPAN_MINUTE);
        g_printerr("%s\n", text);
    }
}

static void on_note(G_GNUC_UNUSED VsJob *job, const char *text, Display *display)
{
    erase_line(display);
    if (display->speaks)
        g_printerr("%s\n", text);
}

static gboolean on_stop(gpointer data)
{
    Display *display = data;

    if (!display->stop_asked) {
        display->stop_asked = g_get_monotonic_time();
        on_note(display->job, _("Stopping…"), display);
        vs_job_cancel(display->job);
    }
    return G_SOURCE_CONTINUE;
}

/* Launchers often pass one signal on twice, so only a later one counts as impatience. */
static gboolean on_interrupt(gpointer data)
{
    const Display *display = data;

    if (display->stop_asked && g_get_monotonic_time() - display->stop_asked > G_TIME_SPAN_SECOND)
        _exit(VS_EXIT_FAILED);
    return on_stop(data);
}

static gboolean is_ignored(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

gboolean vs_terminal_run(VsJob *job, GError **error)
{
    gboolean speaks = vs_launched_task().rank == 0;
    Display display = {.job = job,
                       .speaks = speaks,
                       .interactive = speaks && isatty(STDERR_FILENO),
                       .started = g_get_monotonic_time()};
    guint watches[] = {
        g_unix_signal_add(SIGINT, on_interrupt, &display),
        g_unix_signal_add(SIGTERM, on_stop, &display),
        g_unix_signal_add(SIGUSR1, on_stop, &display), /* mpirun passes it on, and kills nobody */
        is_ignored(SIGHUP) ? 0 : g_unix_signal_add(SIGHUP, on_stop, &display), /* under nohup */
    };

    g_signal_connect(job, "progress", G_CALLBACK(on_progress), &display);
    g_signal_connect(job, "note", G_CALLBACK(on_note), &display);

    gboolean done = vs_job_run(job, error);
    erase_line(&display);
    g_signal_handlers_disconnect_by_data(job, &display);
    for (guint i = 0; i < G_N_ELEMENTS(watches); i++)
        g_clear_handle_id(&watches[i], g_source_remove);
    return done;
}
