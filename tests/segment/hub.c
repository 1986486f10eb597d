#include "tests/segment/hub.h"

/* As a server, GIO's OpenSSL back end may give up on a blocking read that has to wait. */
static gboolean read_byte(GIOStream *stream, char *byte)
{
    for (;;) {
        g_autoptr(GError) error = NULL;
        gssize count =
            g_input_stream_read(g_io_stream_get_input_stream(stream), byte, 1, NULL, &error);

        if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
            return count == 1;
    }
}

static char *read_request(Hub *hub, GIOStream *stream)
{
    GString *request = g_string_new(NULL);
    char byte;

    while (!g_str_has_suffix(request->str, "\r\n\r\n") && read_byte(stream, &byte))
        g_string_append_c(request, byte);
    g_mutex_lock(&hub->mutex);
    g_string_append(hub->requests, request->str);
    g_mutex_unlock(&hub->mutex);
    return g_string_free(request, FALSE);
}

static void send_head(GIOStream *stream, guint status, gsize length, const char *more)
{
    g_output_stream_printf(g_io_stream_get_output_stream(stream), NULL, NULL, NULL,
                           "HTTP/1.1 %u X\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n",
                           status, length, more);
}

static void send_file(Hub *hub, GIOStream *stream, const char *request)
{
    const char *range = hub->ignores_ranges ? NULL : strstr(request, "Range: bytes=");
    const gsize start = range ? g_ascii_strtoull(strchr(range, '=') + 1, NULL, 10) : 0;
    const gsize left = g_bytes_get_size(hub->file) - start;
    const gboolean is_first = g_atomic_int_add(&hub->answers, 1) == 0;
    const gboolean cuts = hub->cut_after > 0 && (is_first || !hub->ignores_ranges);

    send_head(stream, range ? 206 : 200, left, "");
    g_output_stream_write_all(g_io_stream_get_output_stream(stream),
                              (const char *)g_bytes_get_data(hub->file, NULL) + start,
                              cuts ? MIN(left, hub->cut_after) : left, NULL, NULL, NULL);
    if (hub->stalls)
        g_free(read_request(hub, stream));
}

static void answer(Hub *hub, GIOStream *stream)
{
    g_autofree char *request = read_request(hub, stream);

    if (hub->status)
        send_head(stream, hub->status, 0, "");
    else if (strstr(request, "/resolve/"))
        send_head(stream, 302, 0, "Location: /blob\r\n");
    else if (*request)
        send_file(hub, stream, request);
}

static gboolean wants_tunnel(GSocketConnection *connection)
{
    char first = 0;
    int flags = G_SOCKET_MSG_PEEK;

    g_socket_receive_message(g_socket_connection_get_socket(connection), NULL,
                             &(GInputVector){&first, 1}, 1, NULL, NULL, &flags, NULL, NULL);
    return first == 'C';
}

static gboolean open_tunnel(Hub *hub, GIOStream *stream)
{
    g_autofree char *request = read_request(hub, stream);

    if (strstr(request, "Proxy-Authorization: "))
        return g_output_stream_printf(g_io_stream_get_output_stream(stream), NULL, NULL, NULL,
                                      "HTTP/1.1 200 X\r\n\r\n");
    send_head(stream, 407, 0, "Proxy-Authenticate: Basic realm=\"site\"\r\n");
    return FALSE;
}

static gboolean serve(Hub *hub, GSocketConnection *connection)
{
    GIOStream *plain = G_IO_STREAM(connection);

    g_atomic_int_inc(&hub->clients);
    if (!wants_tunnel(connection) || open_tunnel(hub, plain)) {
        g_autoptr(GIOStream) stream =
            hub->certificate ? g_tls_server_connection_new(plain, hub->certificate, NULL)
                             : g_object_ref(plain);

        answer(hub, stream);
    }
    g_atomic_int_add(&hub->clients, -1);
    return TRUE;
}

static void stop(gpointer data)
{
    Hub *hub = data;

    g_socket_service_stop(hub->service);
    g_socket_listener_close(G_SOCKET_LISTENER(hub->service));
    while (g_main_context_iteration(NULL, FALSE) || g_atomic_int_get(&hub->clients) > 0)
        g_thread_yield();
    g_object_unref(hub->service);
    g_clear_object(&hub->certificate);
    g_bytes_unref(hub->file);
    g_string_free(hub->requests, TRUE);
    g_mutex_clear(&hub->mutex);
    g_free(hub);
}

Hub *hub_start(GBytes *file)
{
    g_autoptr(GSocketAddress) wanted = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    Hub *hub = g_new0(Hub, 1);

    hub->file = g_bytes_ref(file);
    hub->requests = g_string_new(NULL);
    hub->service = g_threaded_socket_service_new(-1);
    g_mutex_init(&hub->mutex);
    g_assert_true(g_socket_listener_add_address(G_SOCKET_LISTENER(hub->service), wanted,
                                                G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL,
                                                &bound, NULL));
    hub->port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    g_signal_connect_swapped(hub->service, "run", G_CALLBACK(serve), hub);
    g_test_queue_destroy(stop, hub);
    return hub;
}

guint hub_heard(Hub *hub, const char *text)
{
    guint count = 0;

    g_mutex_lock(&hub->mutex);
    for (const char *next = hub->requests->str; (next = strstr(next, text)); next++)
        count++;
    g_mutex_unlock(&hub->mutex);
    return count;
}
