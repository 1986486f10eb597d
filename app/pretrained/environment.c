#include "app/pretrained/environment.h"

enum { DEFAULT_TIMEOUT = 10, LONGEST_TIMEOUT = 24 * 60 * 60 };

const char *vs_variable(const char *name)
{
    const char *value = g_getenv(name);

    return value && *value ? value : NULL;
}

char *vs_folder_variable(const char *name)
{
    const char *value = vs_variable(name);

    if (value && g_str_has_prefix(value, "~/"))
        return g_build_filename(g_get_home_dir(), value + 1, NULL);
    return value ? g_canonicalize_filename(value, NULL) : NULL;
}

char *vs_cache_folder(const char *name)
{
    g_autofree char *chosen = vs_folder_variable("XDG_CACHE_HOME");

    return g_build_filename(chosen ? chosen : g_get_user_cache_dir(), name, NULL);
}

char *vs_hub_endpoint(void)
{
    const char *chosen = vs_variable("HF_ENDPOINT");
    char *endpoint = g_strstrip(g_strdup(chosen ? chosen : "https://huggingface.co"));

    while (g_str_has_suffix(endpoint, "/"))
        endpoint[strlen(endpoint) - 1] = '\0';
    return endpoint;
}

char *vs_hub_cache(void)
{
    g_autofree char *home = vs_folder_variable("HF_HOME");
    char *cache = vs_folder_variable("HF_HUB_CACHE");

    cache = cache ? cache : vs_folder_variable("HUGGINGFACE_HUB_CACHE");
    if (cache)
        return cache;
    return home ? g_build_filename(home, "hub", NULL) : vs_cache_folder("huggingface/hub");
}

const char *vs_hub_offline(void)
{
    const char *name = vs_variable("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
    g_autofree char *value = g_ascii_strup(vs_variable(name) ? vs_variable(name) : "", -1);

    return g_strv_contains((const char *[]){"1", "ON", "YES", "TRUE", NULL}, value) ? name : NULL;
}

guint vs_hub_timeout_seconds(void)
{
    const char *text = vs_variable("HF_HUB_DOWNLOAD_TIMEOUT");
    const guint64 seconds = text ? g_ascii_strtoull(text, NULL, 10) : 0;

    return seconds > 0 ? (guint)MIN(seconds, LONGEST_TIMEOUT) : DEFAULT_TIMEOUT;
}

/* Lower case comes first. */
static const char *in_either_case(const char *name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);

    return vs_variable(name) ? vs_variable(name) : vs_variable(upper);
}

static char *proxy_in(const char *name)
{
    const char *proxy = in_either_case(name);

    return proxy ? g_strconcat(strstr(proxy, "://") ? "" : "http://", proxy, NULL) : NULL;
}

static GStrv direct_hosts(void)
{
    const char *list = in_either_case("no_proxy");
    g_auto(GStrv) words = g_strsplit_set(list ? list : "", ", ", -1);
    g_autoptr(GStrvBuilder) hosts = g_strv_builder_new();

    for (char **word = words; *word; word++)
        if (**word)
            g_strv_builder_add(hosts, *word);
    return g_strv_builder_end(hosts);
}

GProxyResolver *vs_hub_proxies(void)
{
    g_autofree char *all = proxy_in("all_proxy");
    g_autofree char *http = proxy_in("http_proxy");
    g_autofree char *https = proxy_in("https_proxy");
    g_auto(GStrv) direct = direct_hosts();

    if (g_strv_contains((const char *const *)direct, "*"))
        return g_simple_proxy_resolver_new(NULL, NULL);
    if (!all && !http && !https)
        return g_object_ref(g_proxy_resolver_get_default());

    GProxyResolver *resolver = g_simple_proxy_resolver_new(all, direct);

    if (http)
        g_simple_proxy_resolver_set_uri_proxy(G_SIMPLE_PROXY_RESOLVER(resolver), "http", http);
    if (https)
        g_simple_proxy_resolver_set_uri_proxy(G_SIMPLE_PROXY_RESOLVER(resolver), "https", https);
    return resolver;
}

static gboolean vouches(const char *bundle, GTlsCertificate *chain, const char *host)
{
    g_autofree char *path = g_canonicalize_filename(bundle, NULL);
    g_autoptr(GTlsDatabase) database = g_tls_file_database_new(path, NULL);
    g_autoptr(GSocketConnectable) identity = g_network_address_new(host, 0);

    return database &&
           g_tls_database_verify_chain(database, chain, G_TLS_DATABASE_PURPOSE_AUTHENTICATE_SERVER,
                                       identity, NULL, G_TLS_DATABASE_VERIFY_NONE, NULL, NULL) == 0;
}

/* The client's versions differ in which of these they read, so each counts. */
gboolean vs_hub_trusts(GTlsCertificate *chain, const char *host)
{
    static const char *const names[] = {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (vs_variable(names[i]) && vouches(vs_variable(names[i]), chain, host))
            return TRUE;
    return FALSE;
}
