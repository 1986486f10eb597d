/* The pretrained networks that Verisim builds on, and how they reach this machine. */
#pragma once

#include "app/jobs/job.h"
#include "engine/base/tensor-set.h"

typedef struct {
    const char *name;    /* such as "resnet18" */
    const char *purpose; /* marked for translation, but not translated */
    const char *license;
    const char *repository, *revision; /* on Hugging Face; NULL if `url` is its only home */
    const char *file;                  /* its name there */
    const char *url;
    const char *sha256;
    guint64 size;
} VsPretrained;

/* All of them, up to one without a name. */
const VsPretrained *vs_pretrained_list(void);
/* "resnet18", "resnet34", "resnet50", "dinov2-small" or "fid-inception". Fails with
 * VS_ERROR_INVALID_SETTING. */
const VsPretrained *vs_pretrained_find(const char *name, GError **error);

/* For a job's thread. Reads the weights, after downloading them if this machine lacks them, which
 * the job announces and shows as its progress. Unless the job is cancelled, a failure's message
 * says what is missing and how to supply it. */
VsTensorSet *vs_pretrained_load(VsJob *job, const char *name, GError **error);
