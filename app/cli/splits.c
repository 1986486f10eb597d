#include "app/cli/overview.h"
#include "app/project/groups.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static GStrv groups[VS_SPLIT_COUNT];
static char *shares_text, *seed_text;

static const GOptionEntry options[] = {
    VS_REPEATED_OPTION("train", &groups[VS_SPLIT_TRAIN], "GROUP",
                       N_("Move these videos to train; may be repeated, or have commas")),
    VS_REPEATED_OPTION("validation", &groups[VS_SPLIT_VALIDATION], "GROUP",
                       N_("Move them to validation")),
    VS_REPEATED_OPTION("test", &groups[VS_SPLIT_TEST], "GROUP", N_("Move them to test")),
    VS_OPTION("deal", &shares_text, "SHARES",
              N_("First deal all videos at random, by shares such as 70/15/15")),
    VS_OPTION("seed", &seed_text, "N", N_("Which deal; 0 by default")),
    VS_DOMAIN_OPTION,
    G_OPTION_ENTRY_NULL,
};

static GPtrArray *read_edits(VsDomainKind domain, GError **error)
{
    double shares[VS_SPLIT_COUNT];
    guint64 seed = 0;

    if (seed_text && !g_ascii_string_to_unsigned(seed_text, 10, 0, G_MAXUINT64, &seed, NULL)) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("--seed takes a whole number, not “%s”"),
                vs_file_label(seed_text));
        return NULL;
    }
    if ((seed_text && !vs_require(shares_text, "--deal SHARES", error)) ||
        (shares_text && !vs_shares_parse(shares_text, shares, error)))
        return NULL;

    GPtrArray *edits = vs_edits_new(shares_text ? vs_edit_deal(domain, shares, seed) : NULL);

    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++)
        if (groups[split])
            g_ptr_array_add(edits,
                            vs_edit_move_groups(domain, (const char *const *)groups[split], split));
    return edits;
}

static void tell_groups(VsCall *call, VsDomainKind domain, const GArray *list, JsonArray *array)
{
    guint frames[VS_SPLIT_COUNT] = {0};

    for (guint i = 0; i < list->len; i++)
        frames[g_array_index(list, VsGroup, i).split] += g_array_index(list, VsGroup, i).frames;
    vs_say(call, _("%s: %u train, %u validation, %u test\n  split        frames  group"),
           vs_domain_heading(domain), frames[VS_SPLIT_TRAIN], frames[VS_SPLIT_VALIDATION],
           frames[VS_SPLIT_TEST]);
    for (guint i = 0; i < list->len; i++) {
        const VsGroup *group = &g_array_index(list, VsGroup, i);
        JsonObject *entry = vs_json_add_element(array);

        json_object_set_string_member(entry, "domain", vs_domain_name(domain));
        json_object_set_string_member(entry, "name", group->name);
        json_object_set_string_member(entry, "split", vs_split_name(group->split));
        json_object_set_int_member(entry, "frames", group->frames);
        json_object_set_int_member(entry, "left_out", group->left_out);
        vs_say(call, "  %-10s %8u  %s", vs_split_name(group->split), group->frames, group->name);
    }
}

static gboolean run(VsCall *call, GError **error)
{
    VsDomainKind asked;
    GPtrArray *edits = vs_read_domain(&asked, error) ? read_edits(asked, error) : NULL;
    g_autoptr(VsJob) job = edits ? vs_run_edits(call, edits, error) : NULL;

    if (!job)
        return FALSE;

    JsonArray *array = vs_json_add_array(call->json, "groups");

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        g_autoptr(GArray) list =
            vs_groups_of(&vs_import_job_result(job)->snapshot->domains[domain]);

        if (vs_domain_includes(asked, domain))
            tell_groups(call, domain, list, array);
    }
    return TRUE;
}

const VsCommand vs_splits_command = {
    .name = "splits",
    .operands = "PROJECT",
    .summary = N_("Shows and changes which videos are for training, validation and test"),
    .options = options,
    .run = run,
};
