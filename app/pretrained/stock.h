/* The job that lists the pretrained weights, and carries them to machines without a network. */
#pragma once

#include "app/pretrained/pretrained.h"

typedef struct {
    const VsPretrained *weights;
    char *path;    /* of its copy; NULL if there is none */
    char *failure; /* why a download failed, or NULL */
} VsStockItem;

/* With `out`, fills that folder, downloading what this machine lacks. With `from`, copies what that
 * folder has into the cache. With neither, only looks. `names` is NULL for all weights. */
VsJob *vs_stock_job_new(const char *const *names, const char *from, const char *out);
/* VsStockItem. */
const GArray *vs_stock_job_result(VsJob *job);
