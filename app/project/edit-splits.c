#include "app/project/edit-private.h"
#include "app/project/groups.h"
#include "app/project/project-datasets.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsDomainKind domain;
    GStrv groups;
    VsSplit split;
} Move;

typedef struct {
    VsDomainKind domain;
    double shares[VS_SPLIT_COUNT];
    guint64 seed;
} Deal;

/* The domains' groups by name, and those of them that have been asked for. */
typedef struct {
    GHashTable *all[VS_DOMAIN_COUNT], *wanted[VS_DOMAIN_COUNT];
} Groups;

static gboolean want(const Groups *groups, const char *text, GError **error)
{
    guint domains = 0;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        char *name = g_hash_table_lookup(groups->all[domain], text);

        if (name && ++domains)
            g_hash_table_add(groups->wanted[domain], name);
    }
    if (domains > 0)
        return domains == 1 || vs_fail_in_both_domains(text, error);
    if (!strchr(text, ','))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("There is no group “%s”. “verisim splits” lists them"),
                       vs_file_label(text));

    g_auto(GStrv) names = g_strsplit(text, ",", -1);

    for (GStrv name = names; *name; name++)
        if (*g_strstrip(*name) && !want(groups, *name, error))
            return FALSE;
    return TRUE;
}

GPtrArray *vs_frames_of_groups(const VsProjectSnapshot *snapshot, VsDomainKind asked, GStrv names,
                               GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    gboolean found = TRUE;
    Groups groups;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *all = snapshot->domains[domain].frames;

        groups.all[domain] = g_hash_table_new(g_str_hash, g_str_equal);
        groups.wanted[domain] = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; vs_domain_includes(asked, domain) && i < all->len; i++)
            g_hash_table_add(groups.all[domain], ((const VsFrame *)all->pdata[i])->group);
    }
    for (; found && names && *names; names++)
        found = want(&groups, *names, error);
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *all = snapshot->domains[domain].frames;

        for (guint i = 0; i < all->len; i++)
            if (g_hash_table_contains(groups.wanted[domain],
                                      ((const VsFrame *)all->pdata[i])->group))
                g_ptr_array_add(frames, all->pdata[i]);
        g_hash_table_unref(groups.all[domain]);
        g_hash_table_unref(groups.wanted[domain]);
    }
    return found ? g_steal_pointer(&frames) : NULL;
}

static void move_frame(VsDatabase *database, const VsFrame *frame, VsSplit split)
{
    if (frame->split != split)
        vs_frame_store_split(database, frame, frame->group, split);
    if (vs_dataset_stored(frame->dataset)->stand_in)
        vs_dataset_end_standing_in(database, frame->dataset);
}

static gboolean move(gpointer state, const VsEditing *editing, GError **error)
{
    const Move *edit = state;
    g_autoptr(GPtrArray) frames =
        vs_frames_of_groups(editing->snapshot, edit->domain, edit->groups, error);

    for (guint i = 0; frames && i < frames->len; i++)
        move_frame(editing->database, frames->pdata[i], edit->split);
    return frames != NULL;
}

static void clear_move(gpointer state)
{
    g_strfreev(((Move *)state)->groups);
}

VsEdit *vs_edit_move_groups(VsDomainKind domain, const char *const *groups, VsSplit split)
{
    static const VsEditKind kind = {NULL, move, clear_move};

    return vs_edit_new(&kind, &(Move){domain, g_strdupv((GStrv)groups), split}, sizeof(Move));
}

static void deal_domain(const Deal *edit, const VsEditing *editing, VsDomainKind domain)
{
    const VsDomainContent *content = &editing->snapshot->domains[domain];
    g_autoptr(GArray) groups = vs_groups_of(content);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    guint wanted = 0;

    vs_groups_deal(groups, edit->shares, edit->seed);
    for (guint i = 0; i < groups->len; i++) {
        VsGroup *group = &g_array_index(groups, VsGroup, i);

        g_hash_table_insert(by_name, (gpointer)group->name, group);
    }
    for (guint i = 0; i < content->frames->len; i++) {
        const VsFrame *frame = content->frames->pdata[i];
        const VsGroup *group = g_hash_table_lookup(by_name, frame->group);

        move_frame(editing->database, frame, group->split);
    }
    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++)
        wanted += edit->shares[split] > 0;
    if (groups->len > 0 && groups->len < wanted)
        g_ptr_array_add(editing->notes,
                        g_strdup_printf(_("The %s frames are from too few videos to fill every "
                                          "split, and a video is never parted."),
                                        vs_domain_name(domain)));
}

static gboolean deal(gpointer state, const VsEditing *editing, GError **error)
{
    const Deal *edit = state;

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        if (vs_domain_includes(edit->domain, domain))
            deal_domain(edit, editing, domain);
    return vs_database_check(editing->database, error);
}

VsEdit *vs_edit_deal(VsDomainKind domain, const double shares[VS_SPLIT_COUNT], guint64 seed)
{
    static const VsEditKind kind = {NULL, deal, NULL};
    Deal edit = {.domain = domain, .seed = seed};

    memcpy(edit.shares, shares, sizeof edit.shares);
    return vs_edit_new(&kind, &edit, sizeof edit);
}
