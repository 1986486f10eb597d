/* Results that took long to make. Each is kept under a key of all that it depends on, so it is
 * found again only while it is right, and a stopped evaluation goes on where it was. */
#pragma once

#include "app/evaluate/evaluation.h"
#include "engine/metrics/confusion.h"

/* A checksum of the parts, up to NULL, and of the program's version. */
char *vs_result_key(const char *first, ...) G_GNUC_NULL_TERMINATED;

/* An array of double. NULL if there is none, or it is damaged. */
GArray *vs_result_recall(const VsEvaluation *evaluation, const char *key);
gboolean vs_result_keep(const VsEvaluation *evaluation, const char *key, const GArray *numbers,
                        GError **error);

/* An array that owns a VsConfusion for each frame. They start empty. */
GPtrArray *vs_confusions_new(guint frames, int classes);
/* Fills such an array, unless there is no result that fits it. */
gboolean vs_confusions_recall(const VsEvaluation *evaluation, const char *key,
                              GPtrArray *confusions);
gboolean vs_confusions_keep(const VsEvaluation *evaluation, const char *key,
                            const GPtrArray *confusions, GError **error);
/* The sums of such an array for each of the sample's videos. */
GPtrArray *vs_confusions_by_video(const GPtrArray *confusions, const VsSample *sample);
/* The sum of those, each taken as many times as `times` says. */
VsConfusion *vs_confusions_sum(const GPtrArray *confusions, const guint *times);
