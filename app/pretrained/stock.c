#include "app/pretrained/stock.h"

#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    GStrv names;
    char *from, *out;
    GArray *items;
} Stock;

static gboolean copy_into(VsStockItem *item, const char *source, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, item->weights->file, NULL);
    g_autoptr(GBytes) bytes = vs_file_read(source, item->weights->size, error);

    if (!bytes || !vs_file_make_folder(folder, error) ||
        !vs_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
        return FALSE;
    item->path = g_steal_pointer(&path);
    return TRUE;
}

/* One download that fails does not hold up the others. */
static gboolean pack(VsJob *job, VsStockItem *item, const char *out, GError **error)
{
    g_autofree char *place = g_build_filename(out, item->weights->file, NULL);
    g_autoptr(GError) cause = NULL;

    item->path = vs_pretrained_search(item->weights, out);
    if (item->path)
        return TRUE;
    if (g_file_test(place, G_FILE_TEST_EXISTS))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s is not the published file, and is never overwritten. Move it away"),
                       vs_file_label(place));

    g_autofree char *source = vs_pretrained_fetch(job, item->weights, &cause);

    if (source)
        return copy_into(item, source, out, error);
    item->failure = g_strdup(cause->message);
    return vs_job_may_continue(job, error);
}

static gboolean unpack(const Stock *stock, GError **error)
{
    g_autofree char *cache = vs_pretrained_cache();
    gboolean has_any = FALSE;

    for (guint i = 0; i < stock->items->len; i++) {
        VsStockItem *item = &g_array_index(stock->items, VsStockItem, i);
        g_autofree char *source = vs_pretrained_search(item->weights, stock->from);

        if (source && !copy_into(item, source, cache, error))
            return FALSE;
        has_any |= source != NULL;
    }
    return has_any || vs_fail(error, VS_ERROR_BAD_INPUT,
                              _("%s holds no whole copy of any of the published weights"),
                              vs_file_label(stock->from));
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Stock *stock = state;

    for (char **name = stock->names; name && *name; name++)
        if (!vs_pretrained_find(*name, error))
            return FALSE;
    for (const VsPretrained *weights = vs_pretrained_list(); weights->name; weights++)
        if (!stock->names || g_strv_contains((const char *const *)stock->names, weights->name))
            g_array_append_vals(stock->items, &(VsStockItem){.weights = weights}, 1);
    if (stock->from && !unpack(stock, error))
        return FALSE;
    for (guint i = 0; i < stock->items->len; i++) {
        VsStockItem *item = &g_array_index(stock->items, VsStockItem, i);

        if (!vs_job_may_continue(job, error) || (stock->out && !pack(job, item, stock->out, error)))
            return FALSE;
        if (!stock->out && !item->path)
            item->path = vs_pretrained_locate(item->weights);
    }
    return TRUE;
}

static void clear_item(gpointer item)
{
    g_free(((VsStockItem *)item)->path);
    g_free(((VsStockItem *)item)->failure);
}

static void free_stock(gpointer state)
{
    Stock *stock = state;

    g_strfreev(stock->names);
    g_free(stock->from);
    g_free(stock->out);
    g_array_unref(stock->items);
    g_free(stock);
}

static const VsJobKind kind = {run, free_stock};

VsJob *vs_stock_job_new(const char *const *names, const char *from, const char *out)
{
    Stock *stock = g_new(Stock, 1);

    *stock = (Stock){g_strdupv((char **)names), g_strdup(from), g_strdup(out),
                     g_array_new(FALSE, FALSE, sizeof(VsStockItem))};
    g_array_set_clear_func(stock->items, clear_item);
    return vs_job_new(&kind, stock);
}

const GArray *vs_stock_job_result(VsJob *job)
{
    return ((Stock *)vs_job_state(job, &kind))->items;
}
