#include "app/project/groups.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/random.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Groups differ in size, so the shuffle that comes nearest to the shares is kept. */
enum { SHUFFLES = 16 };

static int compare_groups(gconstpointer first, gconstpointer second)
{
    return strverscmp(((const VsGroup *)first)->name, ((const VsGroup *)second)->name);
}

GArray *vs_groups_of(const VsDomainContent *content)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(VsGroup));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < content->frames->len; i++) {
        const VsFrame *frame = content->frames->pdata[i];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, frame->group));

        if (!place) {
            VsGroup group = {.name = frame->group, .split = frame->split};

            place = g_array_append_val(groups, group)->len;
            g_hash_table_insert(places, frame->group, GUINT_TO_POINTER(place));
        }

        VsGroup *group = &g_array_index(groups, VsGroup, place - 1);

        ++*(frame->left_out ? &group->left_out : &group->frames);
    }
    g_array_sort(groups, compare_groups);
    return groups;
}

gboolean vs_shares_parse(const char *text, double shares[VS_SPLIT_COUNT], GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "/,:", -1);
    gboolean fits = g_strv_length(parts) == VS_SPLIT_COUNT;

    for (VsSplit split = 0; fits && split < VS_SPLIT_COUNT; split++) {
        char *end;

        shares[split] = g_ascii_strtod(g_strstrip(parts[split]), &end);
        fits = end > parts[split] && (!*end || g_str_equal(end, "%")) && shares[split] >= 0 &&
               shares[split] <= G_MAXINT;
    }
    return (fits && shares[VS_SPLIT_TRAIN] > 0) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” does not give the shares of train, validation and test. Write three "
                     "numbers, such as 70/15/15 or 80/0/20"),
                   vs_file_label(text));
}

/* The split that is furthest behind, unless the groups that are `left` must fill empty ones. */
static VsSplit choose_split(const double *shares, const double *frames, guint size, guint left)
{
    VsSplit best = VS_SPLIT_TRAIN, first_empty = VS_SPLIT_TRAIN;
    guint empty = 0;

    for (VsSplit split = VS_SPLIT_COUNT; split-- > 0;) {
        if (shares[split] == 0)
            continue;
        if (frames[split] == 0 && ++empty)
            first_empty = split;
        if ((frames[split] + size / 2.0) * shares[best] <
            (frames[best] + size / 2.0) * shares[split])
            best = split;
    }
    return left <= empty ? first_empty : best;
}

/* Returns how far the splits are from their shares. */
static double deal_once(GArray *groups, const double *shares, guint64 seed, int shuffle)
{
    VsRandom random = vs_random_stream(seed, (guint64)shuffle, "splits");
    gint32 *order = g_new(gint32, groups->len + 1);
    double frames[VS_SPLIT_COUNT] = {0}, total = 0, whole = 0, distance = 0;
    guint left = 0;

    vs_random_distinct(&random, groups->len, groups->len, order);
    for (guint i = 0; i < groups->len; i++)
        left += g_array_index(groups, VsGroup, i).frames > 0;
    for (guint i = 0; i < groups->len; i++) {
        VsGroup *group = &g_array_index(groups, VsGroup, order[i]);

        if (group->frames == 0)
            continue;
        group->split = choose_split(shares, frames, group->frames, left--);
        frames[group->split] += group->frames;
        total += group->frames;
    }
    g_free(order);
    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++)
        whole += shares[split];
    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++)
        distance += fabs(frames[split] - total * shares[split] / whole);
    return distance;
}

void vs_groups_deal(GArray *groups, const double shares[VS_SPLIT_COUNT], guint64 seed)
{
    double nearest = INFINITY;
    int best = 0;

    for (int shuffle = 0; shuffle < SHUFFLES; shuffle++) {
        double distance = deal_once(groups, shares, seed, shuffle);

        best = distance < nearest ? shuffle : best;
        nearest = fmin(nearest, distance);
    }
    deal_once(groups, shares, seed, best);
}
