#include "app/jobs/teamwork.h"

#include "app/datasets/dataset.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static GStrv gather(const VsTeam *team, const char *text, GError **error)
{
    return team->size > 1 ? team->gather(team, text, error)
                          : g_strdupv((char *[]){(char *)text, NULL});
}

gboolean vs_team_meet(const VsTeam *team, GError **error)
{
    g_auto(GStrv) texts = gather(team, "", error);

    return texts != NULL;
}

/* The first rank whose text is not rank 0's, or 0. */
static int odd_one(GStrv texts)
{
    for (int i = 1; texts[i]; i++)
        if (!g_str_equal(texts[i], texts[0]))
            return i;
    return 0;
}

gboolean vs_team_check_same(const VsTeam *team, const char *complaint, const char *text,
                            GError **error)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_auto(GStrv) sums = gather(team, sum, error);

    return sums &&
           (odd_one(sums) == 0 || vs_fail(error, VS_ERROR_FAILED, _("Ranks 0 and %d differ. %s"),
                                          odd_one(sums), complaint));
}

gboolean vs_team_check_same_device(const VsTeam *team, const VsBackendInfo *backend, GError **error)
{
    g_autofree char *own = g_strjoin(", ", backend->device, backend->precision, NULL);
    g_auto(GStrv) texts = gather(team, own, error);
    int other = texts ? odd_one(texts) : 0;

    return texts && (other == 0 || vs_fail(error, VS_ERROR_FAILED,
                                           _("Rank 0 would compute on “%s”, and rank %d on “%s”. "
                                             "Name one --device and --precision for all"),
                                           texts[0], other, texts[other]));
}

gboolean vs_team_check_same_frames(const VsTeam *team, const GPtrArray *frames, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < frames->len; i++)
        g_string_append_printf(names, "%s/", ((const VsFrame *)frames->pdata[i])->name);
    return vs_team_check_same(team, _("They see different frames, and must share one file system."),
                              names->str, error);
}

char *vs_team_first_text(const VsTeam *team, const char *text, GError **error)
{
    g_auto(GStrv) texts = gather(team, team->rank == 0 ? text : "", error);

    return texts ? g_strdup(texts[0]) : NULL;
}

/* A line holds an index, a space and an escaped message. */
static void take_causes(const char *text, GError **causes, guint count)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line && **line; line++) {
        char *rest = NULL;
        guint64 index = g_ascii_strtoull(*line, &rest, 10);
        g_autofree char *message = g_strcompress(rest + 1);

        if (index < count && !causes[index])
            vs_fail(&causes[index], VS_ERROR_BAD_INPUT, "%s", message);
    }
}

gboolean vs_team_pool_causes(const VsTeam *team, GError **causes, guint count, GError **error)
{
    g_autoptr(GString) own = g_string_new(NULL);

    for (guint i = 0; i < count; i++) {
        g_autofree char *escaped = causes[i] ? g_strescape(causes[i]->message, NULL) : NULL;
        if (escaped)
            g_string_append_printf(own, "%u %s\n", i, escaped);
    }

    g_auto(GStrv) texts = gather(team, own->str, error);
    for (int i = 0; texts && texts[i]; i++)
        take_causes(texts[i], causes, count);
    return texts != NULL;
}
