#include "app/pretrained/download.h"

#include "app/jobs/job-private.h"
#include "app/pretrained/environment.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <libsoup/soup.h>

enum { MEGABYTE = 1000 * 1000, ATTEMPTS = 6 };

typedef struct {
    VsJob *job;
    SoupSession *session;
    GUri *address;
    guint8 *data; /* with a byte to spare, which tells an answer that is too long */
    gsize size, done;
    gboolean may_retry;
} Download;

char *vs_address_label(const char *address)
{
    g_autoptr(GUri) uri = g_uri_parse(address, SOUP_HTTP_URI_FLAGS, NULL);

    return uri ? g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO) : g_utf8_make_valid(address, -1);
}

static gboolean accept_certificate(SoupMessage *message, GTlsCertificate *chain,
                                   G_GNUC_UNUSED GTlsCertificateFlags flaws,
                                   G_GNUC_UNUSED gpointer data)
{
    return vs_hub_trusts(chain, g_uri_get_host(soup_message_get_uri(message)));
}

/* libsoup repeats a proxy's password inside the tunnel, where the server would read it. */
static void keep_proxy_password(SoupMessage *message)
{
    if (g_str_equal(g_uri_get_scheme(soup_message_get_uri(message)), "https"))
        soup_message_headers_remove(soup_message_get_request_headers(message),
                                    "Proxy-Authorization");
}

static gboolean check_answer(Download *download, SoupMessage *message, GError **error)
{
    const guint status = soup_message_get_status(message);

    if (status == SOUP_STATUS_OK)
        download->done = 0;
    download->may_retry = SOUP_STATUS_IS_SERVER_ERROR(status);
    return status == SOUP_STATUS_OK || status == SOUP_STATUS_PARTIAL_CONTENT ||
           vs_fail(error, VS_ERROR_FAILED, _("The server answers %u (%s)"), status,
                   soup_status_get_phrase(status));
}

static gboolean receive(Download *download, GInputStream *body, GError **error)
{
    gssize count;

    download->may_retry = TRUE;
    do {
        vs_job_report(download->job, _("Downloading, in MB"), (guint)(download->done / MEGABYTE),
                      (guint)(download->size / MEGABYTE));
        count = g_input_stream_read(body, download->data + download->done,
                                    download->size + 1 - download->done,
                                    vs_job_cancellable(download->job), error);
        download->done += (gsize)MAX(count, 0);
    } while (count > 0 && download->done <= download->size);
    if (count < 0)
        return FALSE;
    download->may_retry = download->done < download->size;
    return download->done == download->size ||
           vs_fail(error, VS_ERROR_FAILED, "%s",
                   download->may_retry ? _("What arrives is shorter than the published file")
                                       : _("What arrives is longer than the published file"));
}

static gboolean attempt(Download *download, GError **error)
{
    g_autoptr(SoupMessage) message = soup_message_new_from_uri(SOUP_METHOD_GET, download->address);

    g_signal_connect(message, "accept-certificate", G_CALLBACK(accept_certificate), NULL);
    g_signal_connect_after(message, "starting", G_CALLBACK(keep_proxy_password), NULL);
    if (download->done > 0)
        soup_message_headers_set_range(soup_message_get_request_headers(message),
                                       (goffset)download->done, -1);

    g_autoptr(GInputStream) body =
        soup_session_send(download->session, message, vs_job_cancellable(download->job), error);

    /* A machine without a network hears so at once. */
    download->may_retry = download->done > 0;
    return body && check_answer(download, message, error) && receive(download, body, error);
}

static gboolean attempt_patiently(Download *download, GError **error)
{
    for (int i = 1;; i++) {
        g_autoptr(GError) cause = NULL;

        if (attempt(download, &cause))
            return TRUE;
        if (!vs_job_may_continue(download->job, error))
            return FALSE;
        if (!download->may_retry || i == ATTEMPTS)
            return vs_fail(error, VS_ERROR_FAILED, "%s%s", cause->message,
                           g_error_matches(cause, G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE)
                               ? _(" (SSL_CERT_FILE can name your site’s own authority)")
                               : "");
        g_usleep((gulong)i * G_USEC_PER_SEC / 10);
    }
}

static gboolean is_web_address(GUri *uri)
{
    return uri && g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)) &&
           g_uri_get_host(uri) && *g_uri_get_host(uri);
}

GBytes *vs_download(VsJob *job, const char *address, gsize size, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(address, SOUP_HTTP_URI_FLAGS, NULL);

    if (!is_web_address(uri)) {
        vs_fail(error, VS_ERROR_FAILED,
                _("This is no address that starts with http:// or https://"));
        return NULL;
    }

    /* The session's own events stay out of the window's loop. */
    g_autoptr(GMainContext) context = g_main_context_new();
    G_GNUC_UNUSED g_autoptr(GMainContextPusher) pusher = g_main_context_pusher_new(context);
    g_autoptr(GProxyResolver) proxies = vs_hub_proxies();
    g_autoptr(SoupSession) session =
        soup_session_new_with_options("proxy-resolver", proxies, "timeout",
                                      vs_hub_timeout_seconds(), "user-agent", "verisim", NULL);
    Download download = {job, session, uri, g_malloc(size + 1), size, 0, FALSE};

    soup_session_remove_feature_by_type(session, SOUP_TYPE_CONTENT_DECODER);
    if (attempt_patiently(&download, error))
        return g_bytes_new_take(download.data, size);
    g_free(download.data);
    return NULL;
}
