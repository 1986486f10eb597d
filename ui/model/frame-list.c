#include "ui/model/frame-list.h"

G_DEFINE_FINAL_TYPE(VsFrameItem, vs_frame_item, G_TYPE_OBJECT)

static void vs_frame_item_finalize(GObject *object)
{
    VsFrameItem *self = VS_FRAME_ITEM(object);
    vs_project_snapshot_unref(self->snapshot);
    vs_project_unref(self->project);
    G_OBJECT_CLASS(vs_frame_item_parent_class)->finalize(object);
}

static void vs_frame_item_class_init(VsFrameItemClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_frame_item_finalize;
}

static void vs_frame_item_init(G_GNUC_UNUSED VsFrameItem *self)
{
}

struct _VsFrameList {
    GObject parent_instance;
    VsProject *project;
    VsProjectSnapshot *snapshot;
    VsDomainKind domain;
    GPtrArray *frames;
};

static GType get_item_type(G_GNUC_UNUSED GListModel *model)
{
    return VS_TYPE_FRAME_ITEM;
}

static guint get_n_items(GListModel *model)
{
    return VS_FRAME_LIST(model)->frames->len;
}

static gpointer get_item(GListModel *model, guint position)
{
    VsFrameList *self = VS_FRAME_LIST(model);
    if (position >= self->frames->len)
        return NULL;
    VsFrameItem *item = g_object_new(VS_TYPE_FRAME_ITEM, NULL);
    item->project = vs_project_ref(self->project);
    item->snapshot = vs_project_snapshot_ref(self->snapshot);
    item->domain = self->domain;
    item->frame = g_ptr_array_index(self->frames, position);
    return item;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(VsFrameList, vs_frame_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void vs_frame_list_finalize(GObject *object)
{
    VsFrameList *self = VS_FRAME_LIST(object);
    g_ptr_array_unref(self->frames);
    vs_project_snapshot_unref(self->snapshot);
    vs_project_unref(self->project);
    G_OBJECT_CLASS(vs_frame_list_parent_class)->finalize(object);
}

static void vs_frame_list_class_init(VsFrameListClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_frame_list_finalize;
}

static void vs_frame_list_init(G_GNUC_UNUSED VsFrameList *self)
{
}

VsFrameList *vs_frame_list_new(VsProject *project, VsProjectSnapshot *snapshot, VsDomainKind domain)
{
    VsFrameList *self = g_object_new(VS_TYPE_FRAME_LIST, NULL);
    self->project = vs_project_ref(project);
    self->snapshot = vs_project_snapshot_ref(snapshot);
    self->domain = domain;
    self->frames = g_ptr_array_ref(snapshot->domains[domain].frames);
    return self;
}

void vs_frame_list_replace(VsFrameList *self, VsProjectSnapshot *snapshot, GPtrArray *frames)
{
    g_autoptr(VsProjectSnapshot) old_snapshot = self->snapshot;
    g_autoptr(GPtrArray) old_frames = self->frames;
    self->snapshot = vs_project_snapshot_ref(snapshot);
    self->frames = g_ptr_array_ref(frames);
    g_list_model_items_changed(G_LIST_MODEL(self), 0, old_frames->len, frames->len);
}
