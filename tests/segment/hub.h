/* A stand-in for Hugging Face on the loopback interface, which can also play a proxy to itself.
 * Its tunnels ask for a password. */
#pragma once

#include <gio/gio.h>

typedef struct {
    GBytes *file;
    guint status;            /* 0 to serve the file */
    gsize cut_after;         /* ends each answer after so many bytes; 0 for never */
    gboolean stalls;         /* and then stays silent, until the client leaves */
    gboolean ignores_ranges; /* and then cuts only its first answer */
    GTlsCertificate *certificate;

    guint16 port;
    GSocketService *service;
    GMutex mutex;
    GString *requests; /* all that it was sent */
    int answers, clients;
} Hub;

/* It redirects to the file, as the real one does. It serves while the main context turns, and lasts
 * until the test ends. */
Hub *hub_start(GBytes *file);
/* How often its requests held `text`. */
guint hub_heard(Hub *hub, const char *text);
