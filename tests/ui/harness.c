#include "tests/ui/harness.h"

#include <signal.h>
#include <sys/prctl.h>

#include "engine/base/file.h"
#include "ui/application.h"

static void end_with_parent(G_GNUC_UNUSED gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

GSubprocess *vs_harness_spawn(const char *const *command)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, command, &error);
    g_assert_no_error(error);
    return process;
}

/* The server picks a free display, and prints its number when it is ready. It stays for as long as
 * this process, since GTK never lets go of a display. */
static GSubprocess *start_x_server(void)
{
    GSubprocess *server = vs_harness_spawn((const char *[]){
        "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", NULL});
    g_autoptr(GDataInputStream) output =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_autofree char *number = g_data_input_stream_read_line(output, NULL, NULL, NULL);
    if (!number)
        g_error("Xvfb did not start");
    g_autofree char *display = g_strconcat(":", number, NULL);
    g_setenv("DISPLAY", display, TRUE);
    return server;
}

static void isolate(const char *home)
{
    const char *const folders[] = {"HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                   "XDG_RUNTIME_DIR"};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
        g_setenv(folders[i], home, TRUE);
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    g_setenv("GDK_BACKEND", "x11", TRUE);
    g_setenv("GIO_USE_VFS", "local", TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_setenv("GTK_A11Y", "test", TRUE);
}

typedef struct {
    int (*body)(void);
    int status;
} Call;

static void call_body(gpointer data)
{
    Call *call = data;
    call->status = call->body();
    g_application_release(g_application_get_default());
}

static void on_first_activation(GApplication *application, Call *call)
{
    g_signal_handlers_disconnect_by_data(application, call);
    g_signal_stop_emission_by_name(application, "activate");
    g_application_hold(application);
    g_idle_add_once(call_body, call);
}

int vs_harness_run(int (*body)(void))
{
    g_autofree char *home = g_dir_make_tmp("verisim-home-XXXXXX", NULL);
    g_assert_nonnull(home);
    isolate(home);
    g_autoptr(GSubprocess) server = start_x_server();

    Call call = {body, EXIT_FAILURE};
    g_autoptr(GApplication) application = vs_application_new();
    g_signal_connect(application, "activate", G_CALLBACK(on_first_activation), &call);
    g_application_run(application, 0, NULL);
    vs_file_remove(home, NULL);
    return call.status;
}
