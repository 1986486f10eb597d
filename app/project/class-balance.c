#include "app/project/class-balance.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const double UNEQUAL_RATIO = 1.5;
static const double UNEQUAL_GAP = 0.03;

static const VsClass *find_match(const VsClass *class, const GPtrArray *others)
{
    for (guint i = 0; class->shared >= 0 && i < others->len; i++) {
        const VsClass *other = g_ptr_array_index(others, i);
        if (other->shared == class->shared)
            return other;
    }
    return NULL;
}

static double share_gap(const VsClassPair *pair)
{
    return fabs(pair->in[VS_SYNTHETIC]->share - pair->in[VS_REAL]->share);
}

static gboolean is_unequal(const VsClassPair *pair)
{
    if (!pair->in[VS_REAL])
        return FALSE;
    double smaller = fmin(pair->in[VS_SYNTHETIC]->share, pair->in[VS_REAL]->share);
    return share_gap(pair) >= fmax(UNEQUAL_GAP, (UNEQUAL_RATIO - 1) * smaller);
}

GArray *vs_class_balance(const VsProjectSnapshot *snapshot)
{
    const GPtrArray *synthetic = snapshot->domains[VS_SYNTHETIC].classes;
    const GPtrArray *real = snapshot->domains[VS_REAL].classes;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(VsClassPair));
    for (guint i = 0; i < synthetic->len; i++) {
        const VsClass *class = g_ptr_array_index(synthetic, i);
        VsClassPair pair = {.in = {[VS_SYNTHETIC] = class, [VS_REAL] = find_match(class, real)}};
        pair.unequal = is_unequal(&pair);
        g_array_append_val(pairs, pair);
    }
    for (guint i = 0; i < real->len; i++) {
        VsClassPair pair = {.in = {[VS_REAL] = g_ptr_array_index(real, i)}};
        if (!find_match(pair.in[VS_REAL], synthetic))
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

char *vs_class_balance_warning(const VsProjectSnapshot *snapshot)
{
    g_autoptr(GArray) pairs = vs_class_balance(snapshot);
    const VsClassPair *worst = NULL;
    for (guint i = 0; i < pairs->len; i++) {
        const VsClassPair *pair = &g_array_index(pairs, VsClassPair, i);
        if (pair->unequal && (!worst || share_gap(pair) > share_gap(worst)))
            worst = pair;
    }
    if (!worst)
        return NULL;
    return g_strdup_printf(
        _("Class shares are unequal: “%s” covers %.0f%% of the synthetic pictures "
          "and %.0f%% of the real ones. Training may repaint one class as "
          "another, so check the translations against their masks."),
        worst->in[VS_SYNTHETIC]->name, 100 * worst->in[VS_SYNTHETIC]->share,
        100 * worst->in[VS_REAL]->share);
}
