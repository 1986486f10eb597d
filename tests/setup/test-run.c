/* ./run as a user meets it, over the toy project of prepare.sh. Downloads go to a server of our own
 * on loopback, and every test names that server, so nothing here reaches the network. */
#include "tests/support/support.h"

#include <gio/gio.h>
#include <string.h>

static const char *project;

typedef struct {
    const char *folder;
    GSocketListener *listener;
    GCancellable *closing;
    GThread *server;
    guint16 port;
    int downloads;
    char *out, *err; /* of the latest shell() */
} Sandbox;

static void answer(Sandbox *sandbox, GIOStream *connection)
{
    g_autoptr(GDataInputStream) input =
        g_data_input_stream_new(g_io_stream_get_input_stream(connection));
    g_autofree char *request = g_data_input_stream_read_line(input, NULL, NULL, NULL);
    g_autofree char *path = g_build_filename(sandbox->folder, "micromamba", NULL);
    g_autofree char *body = NULL;
    gsize length = 0;

    do
        g_free(g_data_input_stream_read_line(input, &length, NULL, NULL));
    while (length > strlen("\r"));

    gboolean found = g_regex_match_simple("^GET /[0-9.]+-[0-9]/micromamba-linux-", request, 0, 0) &&
                     g_file_get_contents(path, &body, NULL, NULL);
    g_atomic_int_inc(&sandbox->downloads);
    g_output_stream_printf(g_io_stream_get_output_stream(connection), NULL, NULL, NULL,
                           "HTTP/1.0 %s\r\n\r\n%s", found ? "200 OK" : "404 Not Found",
                           found ? body : "");
}

static gpointer serve(gpointer data)
{
    Sandbox *sandbox = data;
    GSocketConnection *connection;

    while (
        (connection = g_socket_listener_accept(sandbox->listener, NULL, sandbox->closing, NULL))) {
        answer(sandbox, G_IO_STREAM(connection));
        g_object_unref(connection);
    }
    return NULL;
}

static void set_up(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    g_autofree char *script = g_build_filename(project, "tests", "setup", "prepare.sh", NULL);
    g_autoptr(GSocketAddress) loopback = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;

    sandbox->folder = vs_test_folder();

    g_autoptr(GSubprocess) prepare =
        g_subprocess_new(0, NULL, script, project, sandbox->folder, NULL);
    g_assert_true(g_subprocess_wait_check(prepare, NULL, NULL));

    sandbox->listener = g_socket_listener_new();
    sandbox->closing = g_cancellable_new();
    g_assert_true(g_socket_listener_add_address(sandbox->listener, loopback, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    sandbox->port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    sandbox->server = g_thread_new("server", serve, sandbox);
}

static void tear_down(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    g_cancellable_cancel(sandbox->closing);
    g_thread_join(sandbox->server);
    g_object_unref(sandbox->closing);
    g_object_unref(sandbox->listener);
    g_free(sandbox->out);
    g_free(sandbox->err);
}

/* Runs a command line in the sandbox, with none of our environment, and checks its exit status. */
static void shell(Sandbox *sandbox, int expected, const char *command)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *path = g_strdup_printf("PATH=%s/bin", sandbox->folder);
    g_autofree char *home = g_strdup_printf("HOME=%s", sandbox->folder);
    g_autofree char *mirror =
        g_strdup_printf("VERISIM_MICROMAMBA_MIRROR=http://127.0.0.1:%d", sandbox->port);
    char *environment[] = {path, home, mirror, NULL};

    g_subprocess_launcher_set_environ(launcher, environment);
    g_subprocess_launcher_set_cwd(launcher, sandbox->folder);

    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawn(launcher, NULL, "bash", "-c", command, NULL);
    g_clear_pointer(&sandbox->out, g_free);
    g_clear_pointer(&sandbox->err, g_free);
    g_assert_true(
        g_subprocess_communicate_utf8(process, NULL, NULL, &sandbox->out, &sandbox->err, NULL));
    if (g_subprocess_get_exit_status(process) != expected)
        g_test_message("%s\n%s%s", command, sandbox->out, sandbox->err);
    g_assert_cmpint(g_subprocess_get_exit_status(process), ==, expected);
}

static void assert_prints(Sandbox *sandbox, const char *command, const char *expected)
{
    shell(sandbox, 0, command);
    g_assert_cmpstr(sandbox->out, ==, expected);
}

static void assert_stops(Sandbox *sandbox, const char *command, const char *cause)
{
    shell(sandbox, 1, command);
    g_assert_cmpstr(sandbox->out, ==, "");
    g_assert_nonnull(strstr(sandbox->err, cause));
}

static void test_fresh_machine(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    assert_prints(sandbox, "cd elsewhere; ../link 'a b' '' '*'", "[elsewhere][a b][][*]");
    assert_prints(sandbox,
                  "grep -c -e '--override-channels --channel conda-forge .* onednn=' installs",
                  "1\n");

    assert_prints(sandbox, "cd 'my clone'; ./run", "[my clone]");
    g_assert_cmpstr(sandbox->err, ==, "");
    g_assert_cmpint(g_atomic_int_get(&sandbox->downloads), ==, 1);

    shell(sandbox, 2, "./link wrong");
    assert_prints(sandbox, "echo piped | ./link read", "piped\n");
    /* The program is the very process that was started, so signals reach it. */
    shell(sandbox, 0, "./link pid >seen & started=$!; wait; [[ $(<seen) == $started ]]");
}

static void test_bad_downloads(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    assert_stops(sandbox, "echo >>micromamba; ./link", "checksum");
    assert_stops(sandbox, "rm micromamba; ./link", "cannot fetch http://127.0.0.1");
    assert_stops(sandbox, "rm -f bin/curl bin/wget; ./link", "needs curl or wget");
    shell(sandbox, 0, "[[ ! -e installs ]]");
}

static void test_installed_client(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    assert_stops(sandbox, "mv micromamba bin/conda; touch offline; ./link",
                 "conda could not install");
    assert_prints(sandbox, "rm offline; cd elsewhere; ../link", "[elsewhere]");
    g_assert_cmpint(g_atomic_int_get(&sandbox->downloads), ==, 0);
}

static void test_several_at_once(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    assert_prints(sandbox, "cd bin; for i in 1 2 3 4; do ../link & done; wait",
                  "[bin][bin][bin][bin]");
    assert_prints(sandbox, "grep -c create installs", "1\n");
    g_assert_cmpint(g_atomic_int_get(&sandbox->downloads), ==, 1);
}

static void test_follows_changes(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    shell(sandbox, 0, "./link");
    assert_prints(sandbox, "cd 'my clone'; echo 'echo new' >>app/cli/main.sh; ./run",
                  "[my clone]new\n");
    assert_prints(sandbox, "mv 'my clone' moved; cd moved; echo 'echo er' >>app/cli/main.sh; ./run",
                  "[moved]new\ner\n");
    assert_prints(sandbox, "grep -c create installs", "1\n");
    shell(sandbox, 0, "echo '  - more' >>moved/environment.yml; moved/run");
    assert_prints(sandbox, "grep -c ' more$' installs", "1\n");
    /* The old program must not run in place of one that does not build. */
    assert_stops(sandbox, "echo fi >>moved/app/cli/main.sh; moved/run", "the build failed");
}

static void test_own_commands(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    shell(sandbox, 0, "./link test fine");
    g_assert_true(g_str_has_suffix(sandbox->out, "\n2 passed, 0 failed, 1 skipped\n"));
    shell(sandbox, 1, "./link test");
    g_assert_true(g_str_has_suffix(sandbox->out, "\n3 passed, 3 failed, 1 skipped\n"));

    shell(sandbox, 0, "./link bench --size 'a b'");
    g_assert_true(
        g_pattern_match_simple("['--build', '*/my clone/build', '--size', 'a b']\n", sandbox->out));
    assert_prints(sandbox, "grep -c pytorch-cpu installs", "1\n");
    assert_prints(sandbox, "DEVICE=cuda ./link bench >/dev/null; grep -c =cuda installs", "1\n");
}

static void assert_quietly_prints(Sandbox *sandbox, const char *command, const char *expected)
{
    assert_prints(sandbox, command, expected);
    g_assert_cmpstr(sandbox->err, ==, "");
}

static void test_own_toolkit(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    const char *own = "usr/local/cuda/bin/nvcc\n";

    /* Neither a toolkit without cuDNN nor an nvidia-smi without a driver counts. */
    assert_prints(sandbox,
                  "cp -r spare/cuda usr/local; mv usr/local/cuda/include usr; "
                  "mv usr/include/cudnn_version.h .; echo 'exit 9' >bin/nvidia-smi; "
                  "chmod +x bin/nvidia-smi; ./link built cuda",
                  "none\n");
    assert_prints(sandbox, "mv cudnn_version.h usr/include; ./link built cuda", own);
    shell(sandbox, 0, "[[ -e .cache/verisim/system-cudnn/include/cudnn_version.h ]]");
    assert_quietly_prints(sandbox, "cp spare/nvidia-smi bin; ./link built cuda", own);
    assert_prints(sandbox, "VERISIM_CUDA=0 ./link built cuda", "none\n");
    assert_prints(sandbox, "grep -c create installs", "1\n");

    /* Chosen afresh, it is too new for this driver. */
    assert_prints(sandbox, "./link built cuda", "conda/bin/nvcc\n");
    assert_prints(sandbox, "grep -c 'cudnn=9 .* nccl cuda-version>=12,<=12.4$' installs", "1\n");
    assert_quietly_prints(sandbox, "rm bin/nvidia-smi; ./link built cuda", "conda/bin/nvcc\n");
    assert_stops(sandbox, "VERISIM_CUDA=yes ./link", "VERISIM_CUDA is 0, 1");
}

static void test_broken_toolkit(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    assert_prints(sandbox,
                  "cp -r spare/cuda usr/local; touch usr/local/cuda/bin/broken; ./link built cuda",
                  "none\n");
    g_assert_nonnull(strstr(sandbox->err, "usr/local/cuda/bin/nvcc failed"));
    assert_prints(sandbox,
                  "touch offline; echo 'NVRM version: Kernel Module  580.65.06' >driver; "
                  "./link built cuda",
                  "none\n");
    assert_prints(sandbox, "./link built cuda; grep -c '<=13.0$' installs", "none\n1\n");
    g_assert_true(
        g_pattern_match_simple("run: CUDA could not be built*tries again\n", sandbox->err));
    assert_stops(sandbox, "VERISIM_CUDA=1 ./link", "CUDA was asked for");
    assert_prints(sandbox, "./link built cuda", "none\n");
    assert_prints(sandbox, "rm offline; VERISIM_CUDA=1 ./link built cuda", "conda/bin/nvcc\n");
    /* One that stops working gives way too. */
    assert_prints(sandbox,
                  "for bin in .cache/verisim/env-*cuda*/bin; do touch $bin/{broken,nvcc}; done; "
                  "touch 'my clone/ui/main.sh'; ./link built cuda",
                  "none\n");
}

static void test_mpi(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    assert_stops(sandbox, "./link mpirun", "this build has no MPI");
    assert_prints(sandbox, "VERISIM_MPI=1 ./link built mpi", "conda/bin/mpicc\n");
    assert_quietly_prints(sandbox, "./link mpirun -n 2 | grep -c 'env-.*/mpirun -n 2$'", "1\n");
    assert_prints(sandbox, "PATH=$PATH:$HOME/spare/mpi/bin ./link built mpi",
                  "spare/mpi/bin/mpicc\n");
    assert_prints(sandbox, "cp spare/mpi/bin/* bin; touch bin/broken; ./link built mpi", "none\n");
    assert_stops(sandbox, "VERISIM_MPI=1 ./link", "the build with the MPI of");
    assert_prints(sandbox, "grep -c openmpi installs", "1\n");
}

static void test_prepared_cluster(Sandbox *sandbox, G_GNUC_UNUSED gconstpointer data)
{
    shell(sandbox, 0, "./link prepare");
    assert_prints(sandbox, "grep -c 'cuda-version>=12,<=12.9$' installs", "1\n");

    /* A compute node: offline, with a driver and an MPI but no build tools, while the lock is held.
     */
    assert_quietly_prints(
        sandbox,
        "cp spare/nvidia-smi spare/mpi/bin/* bin; rm tools/*; touch offline stamp; "
        "exec 8<'my clone/build.lock'; flock 8; cd bin; "
        "for i in 1 2 3; do timeout 60 ../link built cuda & done; wait; "
        "../link built mpi; find ../my* ../.cache -newer ../stamp",
        "conda/bin/nvcc\nconda/bin/nvcc\nconda/bin/nvcc\nnone\n");
    /* A node that cannot rebuild does not take CUDA away from the others. */
    assert_stops(sandbox, "touch 'my clone/ui/main.sh'; ./link", "the build failed");
    shell(sandbox, 0, "grep -q ^nvcc=/ 'my clone/build/ready'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    project = argc > 1 ? argv[1] : ".";
    g_test_add("/run/fresh-machine", Sandbox, NULL, set_up, test_fresh_machine, tear_down);
    g_test_add("/run/bad-downloads", Sandbox, NULL, set_up, test_bad_downloads, tear_down);
    g_test_add("/run/installed-client", Sandbox, NULL, set_up, test_installed_client, tear_down);
    g_test_add("/run/several-at-once", Sandbox, NULL, set_up, test_several_at_once, tear_down);
    g_test_add("/run/follows-changes", Sandbox, NULL, set_up, test_follows_changes, tear_down);
    g_test_add("/run/own-commands", Sandbox, NULL, set_up, test_own_commands, tear_down);
    g_test_add("/run/own-toolkit", Sandbox, NULL, set_up, test_own_toolkit, tear_down);
    g_test_add("/run/broken-toolkit", Sandbox, NULL, set_up, test_broken_toolkit, tear_down);
    g_test_add("/run/mpi", Sandbox, NULL, set_up, test_mpi, tear_down);
    g_test_add("/run/prepared-cluster", Sandbox, NULL, set_up, test_prepared_cluster, tear_down);
    return g_test_run();
}
