#include "app/datasets/video-view.h"

static int view_area(const VsFrame *frame)
{
    return frame->view.width * frame->view.height;
}

static int compare_videos(const VsFrame *a, const VsFrame *b)
{
    if (a->size.width != b->size.width)
        return a->size.width - b->size.width;
    if (a->size.height != b->size.height)
        return a->size.height - b->size.height;
    return strcmp(a->group, b->group);
}

static int compare_views(gconstpointer a, gconstpointer b)
{
    int order = compare_videos(a, b);

    return order ? order : view_area(a) - view_area(b);
}

static gboolean has_border(const VsFrame *frame)
{
    return view_area(frame) < 0.9 * frame->size.width * frame->size.height;
}

/* `frames` are in order of the area of their views. */
static void share_view(VsFrame **frames, guint count)
{
    const VsSize size = frames[0]->size;

    /* Noise in a dark frame can look like the step at a border. */
    for (guint i = 0; i < count / 10 && view_area(frames[count / 10]) == size.width * size.height;
         i++)
        frames[i]->view = frames[count / 10]->view;
    if (!has_border(frames[count * 3 / 4]))
        return;
    for (guint i = count * 3 / 4; i < count; i++)
        if (!has_border(frames[i]))
            frames[i]->view = frames[count / 2]->view;
}

void vs_dataset_share_views(VsDataset *dataset)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    for (guint i = 0; i < dataset->frames->len; i++)
        if (!((VsFrame *)dataset->frames->pdata[i])->blank)
            g_ptr_array_add(sorted, dataset->frames->pdata[i]);
    g_ptr_array_sort_values(sorted, compare_views);

    VsFrame **frames = (VsFrame **)sorted->pdata;

    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && compare_videos(frames[first], frames[end]) == 0)
            end++;
        share_view(frames + first, end - first);
    }
}
