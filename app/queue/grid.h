/* The settings that a sweep goes through, each with its values. Nothing here touches a disk. */
#pragma once

#include <json-glib/json-glib.h>

enum { VS_SWEEP_MAX_RUNS = 256 };

/* The method counts as a setting here. */
#define VS_AXIS_METHOD "method"
#define VS_AXIS_SEED "seed"

typedef struct {
    char *name;
    GPtrArray *values; /* texts, each once */
} VsGridAxis;

/* A grid is an array of VsGridAxis. */
GPtrArray *vs_grid_new(void);
/* NULL if there is none. */
VsGridAxis *vs_grid_find(const GPtrArray *grid, const char *name);
/* Adds one value, unchecked. */
void vs_grid_add(GPtrArray *grid, const char *name, const char *value);

/* Adds the values of "KEY=A,B,C". Where a value has commas of its own, slashes part the values.
 * Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_grid_read(GPtrArray *grid, const char *assignment, GError **error);

/* An array of points: objects with a text for each axis. All points of one seed come before the
 * next seed's, and otherwise the last axis changes fastest. Fails if they are too many. */
GPtrArray *vs_grid_points(const GPtrArray *grid, GError **error);
