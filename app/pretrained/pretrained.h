/* The pretrained networks that Verisim builds on, and how they reach this machine. */
#pragma once

#include "app/jobs/job.h"
#include "engine/base/tensor-set.h"

typedef struct {
    const char *name;    /* such as "resnet18" */
    const char *purpose; /* marked for translation, but not translated */
    const char *license;
    const char *file;                  /* what we call it on disk */
    const char *repository, *revision; /* of its model.safetensors on Hugging Face, or NULL */
    const char *url;                   /* if it is not there */
    const char *sha256;
    guint64 size;
} VsPretrained;

/* All of them, up to one without a name. */
const VsPretrained *vs_pretrained_list(void);
/* "resnet18", "resnet34", "resnet50", "dinov2-small" or "fid-inception". Fails with
 * VS_ERROR_INVALID_SETTING. */
const VsPretrained *vs_pretrained_find(const char *name, GError **error);
/* Where it is downloaded from, as the environment has it. */
char *vs_pretrained_address(const VsPretrained *weights);

/* The rest waits on the disk or the network, so it is for jobs. */

/* The folder that downloads go to. */
char *vs_pretrained_cache(void);
/* A whole copy in or under `folder`, of any name, or NULL. */
char *vs_pretrained_search(const VsPretrained *weights, const char *folder);
/* A whole copy on this machine, or NULL. */
char *vs_pretrained_locate(const VsPretrained *weights);
/* The same, after downloading it if need be, which the job announces and shows as its progress.
 * Unless the job is cancelled, a failure's message says what is missing and how to supply it. */
char *vs_pretrained_fetch(VsJob *job, const VsPretrained *weights, GError **error);

/* Other weights of the same layout, in $VERISIM_WEIGHTS/NAME.stand-in.safetensors, are used in
 * place of the published ones. Their metadata then has their SHA-256 under this key. */
#define VS_STAND_IN_KEY "verisim_stand_in"

/* Fetches and reads them. */
VsTensorSet *vs_pretrained_load(VsJob *job, const char *name, GError **error);
/* The SHA-256 of the file that that would read. It uses no network. */
char *vs_pretrained_identity(const char *name);
/* Whether that would need no network. */
gboolean vs_pretrained_is_here(const char *name);
