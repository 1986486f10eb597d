/* Numbers kept at a few of the sites of a huge cubic lattice. */
#pragma once

#include "engine/simulate/vector.h"

/* Three whole coordinates in one number, so that adding two sites adds their coordinates. */
typedef gint64 VsSite;

/* No coordinate is further from 0. */
enum { VS_SITE_REACH = (1 << 20) - 1 };

static inline VsSite vs_site(int x, int y, int z)
{
    return x + y * ((gint64)1 << 21) + z * ((gint64)1 << 42);
}

/* `point` is in steps of the lattice. */
static inline VsSite vs_site_near(VsVec point)
{
    return vs_site((int)lrintf(point[0]), (int)lrintf(point[1]), (int)lrintf(point[2]));
}

static inline guint vs_site_hash(gconstpointer site)
{
    return (guint)((GPOINTER_TO_SIZE(site) * 0x9e3779b97f4a7c15U) >> 32U);
}

static inline GHashTable *vs_lattice_new(void)
{
    return g_hash_table_new(vs_site_hash, NULL);
}

static inline gboolean vs_lattice_find(GHashTable *lattice, VsSite site, int *number)
{
    gpointer value = NULL;
    gboolean found = g_hash_table_lookup_extended(lattice, GSIZE_TO_POINTER(site), NULL, &value);

    *number = GPOINTER_TO_INT(value);
    return found;
}

static inline void vs_lattice_put(GHashTable *lattice, VsSite site, int number)
{
    g_hash_table_insert(lattice, GSIZE_TO_POINTER(site), GINT_TO_POINTER(number));
}
