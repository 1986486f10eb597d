#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/pretrained/download.h"
#include "app/pretrained/stock.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *out, *from;
static GStrv only;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "DIR", N_("Fill this folder, to carry to a machine without a network")),
    VS_OPTION("from", &from, "DIR", N_("Take the weights in such a folder into this machine")),
    VS_REPEATED_OPTION("only", &only, "NAME", N_("Only these weights; may be repeated")),
    G_OPTION_ENTRY_NULL,
};

static void describe(VsCall *call, JsonObject *entry, const VsStockItem *item)
{
    const VsPretrained *weights = item->weights;
    g_autofree char *address = vs_pretrained_address(weights);
    g_autofree char *label = vs_address_label(address);
    g_autofree char *size = g_format_size(weights->size);

    json_object_set_string_member(entry, "name", weights->name);
    json_object_set_string_member(entry, "url", label);
    json_object_set_string_member(entry, "sha256", weights->sha256);
    json_object_set_int_member(entry, "bytes", (gint64)weights->size);
    json_object_set_string_member(entry, "license", weights->license);
    vs_put_path(entry, "path", item->path);
    vs_say(call, "%-14s %s (%s, %s)", weights->name, _(weights->purpose), size, weights->license);
    if (item->path)
        vs_say(call, "  %s", vs_file_label(item->path));
    else
        vs_say(call, _("  not here; it comes from %s"), label);
}

static gboolean run(VsCall *call, GError **error)
{
    if (out && from)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("Give --out or --from, not both"));

    g_autoptr(VsJob) job = vs_stock_job_new((const char *const *)only, from, out);
    if (!vs_terminal_run(job, error))
        return FALSE;

    const GArray *items = vs_stock_job_result(job);
    JsonArray *list = vs_json_add_array(call->json, "weights");
    const char *failure = NULL;

    for (guint i = 0; i < items->len; i++) {
        const VsStockItem *item = &g_array_index(items, VsStockItem, i);

        describe(call, vs_json_add_element(list), item);
        failure = failure ? failure : item->failure;
    }
    return !failure || vs_fail(error, VS_ERROR_FAILED, "%s", failure);
}

const VsCommand vs_weights_command = {
    .name = "weights",
    .operands = "",
    .summary = N_("Lists the pretrained weights, or carries them to an offline machine"),
    .options = options,
    .run = run,
};
