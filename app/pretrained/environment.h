/* The variables that Hugging Face's own client heeds, read as it reads them. */
#pragma once

#include <gio/gio.h>

/* NULL if it is unset or empty. */
const char *vs_variable(const char *name);
/* The same for one that names a folder, which may start with ~. */
char *vs_folder_variable(const char *name);

/* The folder `name` in the user's cache. */
char *vs_cache_folder(const char *name);

/* Without a slash at the end. */
char *vs_hub_endpoint(void);
char *vs_hub_cache(void);
/* The variable that forbids the network, or NULL. */
const char *vs_hub_offline(void);
guint vs_hub_timeout_seconds(void);
/* The system's own, unless variables name proxies. */
GProxyResolver *vs_hub_proxies(void);
/* Whether one of the bundles that variables name vouches for `chain`, as shown by `host`. */
gboolean vs_hub_trusts(GTlsCertificate *chain, const char *host);
