/* Fetching pretrained weights, from a server that the test starts. */
#include "app/jobs/job-private.h"
#include "app/pretrained/pretrained.h"
#include "tests/app/driver.h"
#include "tests/segment/hub.h"
#include "tests/support/stand-ins.h"

#include <stdio.h>

enum { SIZE = 300000 };

/* The checksum is that of SIZE bytes counting up modulo 251, by Python's hashlib. */
static const VsPretrained toy = {
    .name = "toy",
    .license = "MIT",
    .file = "toy.safetensors",
    .repository = "lab/toy",
    .revision = "0123abc",
    .sha256 = "3c65ea93424a9c362fec0e3a69ea36031e8a358441479dd665cc6110eabe7b08",
    .size = SIZE,
};

static GBytes *content(gsize size)
{
    guint8 *data = g_malloc(size);

    for (gsize i = 0; i < size; i++)
        data[i] = i % 251;

    GBytes *bytes = g_bytes_new_take(data, size);

    g_test_queue_destroy((GDestroyNotify)g_bytes_unref, bytes);
    return bytes;
}

static void put_toy(const char *path)
{
    put_file(path, g_bytes_get_data(content(SIZE), NULL), SIZE);
}

static Hub *use_hub(const char *scheme)
{
    Hub *hub = hub_start(content(SIZE));

    vs_test_hide_weights();
    for (const char *const *name =
             WORDS("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "http_proxy", "https_proxy",
                   "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
                   "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE");
         *name; name++)
        g_unsetenv(*name);
    g_setenv("no_proxy", "*", TRUE);
    g_setenv("HF_HUB_DOWNLOAD_TIMEOUT", "60", TRUE);
    g_setenv("HF_ENDPOINT", text_of("%s://127.0.0.1:%u/", scheme, hub->port), TRUE);
    return hub;
}

typedef struct {
    char *path;
    GString *notes;
} Fetch;

static gboolean run_fetch(VsJob *job, gpointer state, GError **error)
{
    ((Fetch *)state)->path = vs_pretrained_fetch(job, &toy, error);
    return ((Fetch *)state)->path != NULL;
}

static void free_fetch(gpointer state)
{
    g_free(((Fetch *)state)->path);
    g_string_free(((Fetch *)state)->notes, TRUE);
    g_free(state);
}

static const VsJobKind kind = {run_fetch, free_fetch};

static VsJob *fetch_job(void)
{
    Fetch *fetch = g_new0(Fetch, 1);
    VsJob *job = vs_job_new(&kind, fetch);

    fetch->notes = g_string_new(NULL);
    g_signal_connect_swapped(job, "note", G_CALLBACK(g_string_append), fetch->notes);
    g_test_queue_unref(job);
    return job;
}

static const char *cached(void)
{
    return text_of("%s/verisim/weights/%s", g_getenv("XDG_CACHE_HOME"), toy.file);
}

static const Fetch *assert_fetched(VsJob *job)
{
    const Fetch *fetch = vs_job_state(job, &kind);

    g_assert_no_error((GError *)vs_job_error(job));
    put_toy("expected");
    g_assert_cmpstr(fingerprint(fetch->path), ==, fingerprint("expected"));
    return fetch;
}

static const Fetch *fetch(void)
{
    VsJob *job = fetch_job();

    vs_job_run(job, NULL);
    return assert_fetched(job);
}

static const char *assert_refused(const char *cause)
{
    VsJob *job = fetch_job();

    g_assert_false(vs_job_run(job, NULL));
    assert_holds(vs_job_error(job)->message, cause);
    assert_holds(vs_job_error(job)->message, "verisim weights --out");
    g_assert_false(exists(cached()));
    return vs_job_error(job)->message;
}

static void test_once(void)
{
    Hub *hub = use_hub("http");
    const Fetch *first = fetch();

    g_assert_cmpstr(first->path, ==, cached());
    assert_holds(first->notes->str, "Downloading the weights toy (300.0");
    g_assert_cmpuint(hub_heard(hub, "GET /lab/toy/resolve/0123abc/model.safetensors "), ==, 1);
    g_assert_cmpstr(fetch()->notes->str, ==, "");
    g_assert_cmpuint(hub_heard(hub, "GET "), ==, 2);

    cut_in_half(cached());
    assert_holds(fetch()->notes->str, "is damaged");
}

static void test_cut_off(void)
{
    Hub *hub = use_hub("http");

    hub->cut_after = 10;
    assert_refused("lab/toy");
    hub->cut_after = SIZE / 3;
    fetch();
    g_assert_cmpuint(hub_heard(hub, "Range: bytes=200000-"), >, 0);
}

static void test_no_ranges(void)
{
    Hub *hub = use_hub("http");

    hub->cut_after = SIZE / 3;
    hub->ignores_ranges = TRUE;
    fetch();
}

static void test_wrong_answers(void)
{
    Hub *hub = use_hub("http");
    GBytes *right = hub->file;
    g_autoptr(GBytes) other = g_bytes_new_from_bytes(content(SIZE + 1), 1, SIZE);

    hub->file = other;
    assert_refused("checksum differs");
    hub->file = content(SIZE + 1);
    assert_refused("longer than");
    hub->file = right;
    hub->status = 404;
    assert_refused("404");
    g_setenv("HF_ENDPOINT", "mirror", TRUE);
    assert_refused("http://");
}

static void test_no_server(void)
{
    Hub *hub = use_hub("http");

    g_socket_service_stop(hub->service);
    g_socket_listener_close(G_SOCKET_LISTENER(hub->service));
    g_setenv("HF_ENDPOINT", text_of("http://ann:secret@127.0.0.1:%u", hub->port), TRUE);
    g_assert_null(strstr(assert_refused("VERISIM_WEIGHTS"), "secret"));
}

static void test_cancel(void)
{
    Hub *hub = use_hub("http");
    VsJob *job = fetch_job();

    hub->cut_after = SIZE / 3;
    hub->stalls = TRUE;
    g_signal_connect(job, "progress", G_CALLBACK(vs_job_cancel), NULL);
    g_assert_false(vs_job_run(job, NULL));
    g_assert_error((GError *)vs_job_error(job), G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_false(exists(cached()));
}

static void test_two_at_once(void)
{
    use_hub("http");

    VsJob *first = fetch_job(), *second = fetch_job();

    vs_job_start(first);
    vs_job_run(second, NULL);
    while (!vs_job_is_finished(first))
        g_main_context_iteration(NULL, TRUE);
    assert_fetched(first);
    assert_fetched(second);
    g_assert_cmpuint(count_files(text_of("%s/verisim/weights", g_getenv("XDG_CACHE_HOME"))), ==, 1);
}

static void test_offline(void)
{
    Hub *hub = use_hub("http");
    const char *snapshot = text_of("%s/models--lab--toy/snapshots/0123abc/model.safetensors",
                                   g_getenv("HF_HUB_CACHE"));
    const char *carried = text_of("%s/from stick/model (1).safetensors", vs_test_hide_weights());

    g_setenv("HF_HUB_OFFLINE", "Yes", TRUE);
    assert_refused("HF_HUB_OFFLINE is set");
    put_toy(snapshot);
    g_assert_cmpstr(fetch()->path, ==, snapshot);
    put_toy(carried);
    g_assert_cmpstr(fetch()->path, ==, carried);
    g_assert_cmpuint(hub_heard(hub, "GET"), ==, 0);
}

static void test_proxy(void)
{
    Hub *hub = use_hub("http"), *proxy = hub_start(content(SIZE));

    g_setenv("HTTP_PROXY", text_of("127.0.0.1:%u", proxy->port), TRUE);
    g_setenv("no_proxy", "localhost, 127.0.0.1", TRUE);
    g_assert_cmpint(remove(fetch()->path), ==, 0);
    g_assert_cmpuint(hub_heard(proxy, "GET"), ==, 0);
    g_unsetenv("no_proxy");
    fetch();
    g_assert_cmpuint(hub_heard(proxy, text_of("GET http://127.0.0.1:%u/lab/", hub->port)), ==, 1);
    g_assert_cmpuint(hub_heard(hub, "/resolve/"), ==, 1);
}

static GTlsCertificate *make_certificate(const char *file, const char *address)
{
    g_autoptr(GSubprocess) openssl =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "openssl", "req", "-x509",
                         "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                         "-keyout", "key.pem", "-out", file, "-subj", text_of("/CN=%s", file),
                         "-addext", text_of("subjectAltName=IP:%s", address), NULL);

    if (openssl && g_subprocess_wait_check(openssl, NULL, NULL))
        return g_tls_certificate_new_from_files(file, "key.pem", NULL);
    g_test_skip("needs the openssl program");
    return NULL;
}

static void test_certificates(void)
{
    Hub *hub = use_hub("https"), *proxy = hub_start(content(SIZE));

    hub->certificate = make_certificate("elsewhere.pem", "127.0.0.2");
    if (!hub->certificate)
        return;
    assert_refused("SSL_CERT_FILE");
    g_setenv("SSL_CERT_FILE", "elsewhere.pem", TRUE);
    assert_refused("SSL_CERT_FILE");

    proxy->certificate = make_certificate("site.pem", "127.0.0.1");
    g_setenv("https_proxy", text_of("http://ann:secret@127.0.0.1:%u", proxy->port), TRUE);
    g_unsetenv("no_proxy");
    assert_refused("SSL_CERT_FILE");
    for (const char *const *name = WORDS("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE");
         *name; name++) {
        g_setenv(*name, "site.pem", TRUE);
        g_assert_cmpint(remove(fetch()->path), ==, 0);
        g_unsetenv(*name);
    }

    /* Some requests for a tunnel have the password, and none inside one does. */
    const guint passwords = hub_heard(proxy, "Proxy-Authorization");

    g_assert_cmpuint(passwords, >, 0);
    g_assert_cmpuint(passwords, <, hub_heard(proxy, text_of("CONNECT 127.0.0.1:%u ", hub->port)));
    g_assert_cmpuint(hub_heard(hub, "GET"), ==, 0);
}

static void test_command(void)
{
    vs_test_hide_weights();

    JsonObject *resnet = find_entry(SUCCEED("weights"), "weights", "name", "resnet18");

    assert_holds(vs_json_text(resnet, "url"), "/timm/resnet18.a1_in1k/resolve/");
    g_assert_null(vs_json_text(resnet, "path"));
    MISUSE("dinov2-small", "weights", "--only", "dino");
    FAIL(WORDS("resnet34", "HF_HUB_OFFLINE"), "weights", "--out", "stick", "--only", "resnet34");
    put_file("stick/resnet18.safetensors", "mine", -1);
    FAIL(WORDS("never overwritten"), "weights", "--out", "stick", "--only", "resnet18");
    FAIL(WORDS("no whole copy"), "weights", "--from", "stick");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/weights/once", test_once);
    add_test("/weights/cut-off", test_cut_off);
    add_test("/weights/no-ranges", test_no_ranges);
    add_test("/weights/wrong-answers", test_wrong_answers);
    add_test("/weights/no-server", test_no_server);
    add_test("/weights/cancel", test_cancel);
    add_test("/weights/two-at-once", test_two_at_once);
    add_test("/weights/offline", test_offline);
    add_test("/weights/proxy", test_proxy);
    add_test("/weights/certificates", test_certificates);
    add_test("/weights/command", test_command);
    return g_test_run();
}
