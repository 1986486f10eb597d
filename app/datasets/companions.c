#include "app/datasets/companions.h"

#include "app/datasets/layout.h"
#include "app/datasets/paths.h"

static gboolean lies_outside(const char *path, const VsDataset *dataset)
{
    return path && !vs_path_is_within(path, dataset->folder);
}

gboolean vs_companions_find(const char *folder, VsCompanions *companions, GError **error)
{
    g_auto(VsSurvey) survey;

    *companions = VS_COMPANIONS_NONE;
    vs_survey_init(&survey, &(VsScanOptions){0}, NULL);
    if (!vs_layout_read(&survey, folder, &survey.quiet, error))
        return FALSE;

    const VsDataset *dataset = survey.dataset;

    for (guint i = 0; i < dataset->frames->len && *companions != VS_COMPANIONS_OUTSIDE; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];

        if (lies_outside(frame->mask_path, dataset) || lies_outside(frame->depth_path, dataset))
            *companions = VS_COMPANIONS_OUTSIDE;
        else if (frame->mask_path || frame->depth_path || frame->pose)
            *companions = VS_COMPANIONS_OWN;
    }
    return TRUE;
}
