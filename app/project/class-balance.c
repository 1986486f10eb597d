#include "app/project/class-balance.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const double UNEQUAL_RATIO = 1.5;
static const double UNEQUAL_GAP = 0.03;

enum { MOST_NAMED = 12 };

static double share_gap(const VsClassMatch *match)
{
    return fabs(match->share[VS_SYNTHETIC] - match->share[VS_REAL]);
}

gboolean vs_match_is_unequal(const VsClassMatch *match)
{
    double smaller = fmin(match->share[VS_SYNTHETIC], match->share[VS_REAL]);

    return match->reason && share_gap(match) >= fmax(UNEQUAL_GAP, (UNEQUAL_RATIO - 1) * smaller);
}

char *vs_match_names(const VsClassMatch *match, VsDomainKind domain)
{
    GString *names = g_string_new(NULL);

    for (guint i = 0; i < match->in[domain]->len; i++)
        g_string_append_printf(names, "%s%s", i ? " + " : "",
                               ((const VsClass *)match->in[domain]->pdata[i])->name);
    return g_string_free_and_steal(names);
}

const char *vs_match_reason_text(VsMatchReason reason)
{
    static const char *const texts[] = {
        [VS_MATCH_NONE] = N_("unmatched"),      [VS_MATCH_BY_NAME] = N_("by name"),
        [VS_MATCH_BY_VALUE] = N_("by value"),   [VS_MATCH_KNOWN] = N_("a known pair"),
        [VS_MATCH_BY_USER] = N_("your choice"),
    };

    return _(texts[reason]);
}

char *vs_class_balance_warning(const VsProjectSnapshot *snapshot)
{
    const VsClassMatch *worst = NULL;

    for (guint i = 0; i < snapshot->matches->len; i++) {
        const VsClassMatch *match = snapshot->matches->pdata[i];

        if (vs_match_is_unequal(match) && (!worst || share_gap(match) > share_gap(worst)))
            worst = match;
    }
    if (!worst)
        return NULL;
    return g_strdup_printf(
        _("Class shares are unequal: “%s” covers %.0f%% of the synthetic pictures "
          "and %.0f%% of the real ones. Training may repaint one class as "
          "another, so check the translations against their masks."),
        worst->name, 100 * worst->share[VS_SYNTHETIC], 100 * worst->share[VS_REAL]);
}

char *vs_unmatched_classes_text(const VsProjectSnapshot *snapshot)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;

    for (guint i = 0; i < snapshot->matches->len; i++) {
        const VsClassMatch *match = snapshot->matches->pdata[i];

        if (!match->reason && match->share[VS_SYNTHETIC] > 0 && ++count <= MOST_NAMED + 1)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "",
                                   count > MOST_NAMED ? "…" : match->name);
    }
    if (count == 0 || snapshot->domains[VS_REAL].masks == 0)
        return NULL;
    return g_strdup_printf(_("No real class is matched to: %s. Their shares cannot be compared."),
                           names->str);
}
