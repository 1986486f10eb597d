#include "app/cli/command.h"
#include "app/cli/queue.h"
#include "app/cli/terminal.h"
#include "engine/backends/mpi/launch.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <malloc.h>

static const VsCommand *const commands[] = {
    &vs_doctor_command,    &vs_simulate_command,   &vs_inspect_command,    &vs_frames_command,
    &vs_new_command,       &vs_add_command,        &vs_classes_command,    &vs_splits_command,
    &vs_leave_out_command, &vs_bring_back_command, &vs_relink_command,     &vs_remove_command,
    &vs_train_command,     &vs_steer_command,      &vs_runs_command,       &vs_curves_command,
    &vs_record_command,    &vs_queue_command,      &vs_sweep_command,      &vs_methods_command,
    &vs_translate_command, &vs_segment_command,    &vs_distortion_command, &vs_evaluate_command,
    &vs_export_command,    &vs_convert_command,    &vs_weights_command,    &vs_open_command,
    &vs_review_command,    &vs_edits_command,      &vs_propose_command,    &vs_corrupt_command,
    &vs_splat_command,     &vs_depth_command,      &vs_locate_command,
};

static void print_help(void)
{
    g_print(_("Usage:\n"
              "  verisim                       opens the studio\n"
              "  verisim COMMAND [OPTION…]\n\n"
              "Turns simulated surgical images into realistic ones whose labels stay true.\n\n"
              "Commands:\n"));
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        g_print("  %-11s %s\n", commands[i]->name, _(commands[i]->summary));
    g_print(_("\n“verisim COMMAND --help” lists a command's options, and “verisim --version” "
              "prints\nthe version. The exit status is 0 when done, 1 on failure and 2 on wrong "
              "usage.\n"));
}

/* Each frame needs buffers of megabytes for a moment. By default glibc hands them back, and the
 * kernel then faults them in again page by page. These are the most that glibc goes to by itself.
 */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, VS_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    keep_freed_memory();
    vs_terminal_set_up();

    if (argc > 1 && g_str_equal(argv[1], vs_review_command.name))
        return vs_review_main(argv + 1);
    if (argc > 1 && g_str_equal(argv[1], vs_queue_command.name))
        return vs_queue_main(argv + 1);
    for (guint i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(argv[1], commands[i]->name))
            return vs_command_main(commands[i], argv + 1);
    if (vs_launched_task().rank > 0)
        return VS_EXIT_DONE;

    if (argc < 2) {
        g_autoptr(GError) error = NULL;
        vs_become_studio(NULL, &error);
        g_printerr("verisim: %s\n", error->message);
        return VS_EXIT_FAILED;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_help();
    } else if (g_str_equal(argv[1], "--version")) {
        g_print("verisim %s\n", VS_VERSION);
    } else {
        g_printerr(_("verisim: “%s” is not a command. “verisim --help” lists them.\n"),
                   vs_file_label(argv[1]));
        return VS_EXIT_USAGE;
    }
    return VS_EXIT_DONE;
}
