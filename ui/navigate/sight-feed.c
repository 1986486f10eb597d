#include "ui/navigate/sight-feed.h"

#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/navigate/depth-scale.h"
#include "ui/pictures/texture.h"
#include "ui/widgets.h"

enum { SHOWN, NEXT, N_PLACES };

typedef struct {
    VsFrameItem *item;
    VsImage *translation;
    gboolean answered; /* or else `fed` is empty, or of another translation */
    VsFedSight fed;
} Entry;

struct _VsSightFeed {
    GObject parent_instance;
    VsNavigator *navigator;
    Entry entries[N_PLACES];

    /* One is worked on at a time, and to its end: the first looks at all the virtual frames. */
    VsImage *asked;
    VsJob *job;
    GCancellable *converting;
};

G_DEFINE_FINAL_TYPE(VsSightFeed, vs_sight_feed, G_TYPE_OBJECT)

static guint changed_signal, note_signal;

static void go_on(VsSightFeed *self);

static void clear_fed(gpointer data)
{
    VsFedSight *fed = data;
    GdkTexture **textures[] = {&fed->depth, &fed->depth_error, &fed->retrieved, &fed->partner};
    for (gsize i = 0; i < G_N_ELEMENTS(textures); i++)
        g_clear_object(textures[i]);
    g_clear_object(&fed->job);
}

static void clear_entry(Entry *entry)
{
    clear_fed(&entry->fed);
    g_clear_object(&entry->item);
    g_clear_pointer(&entry->translation, vs_image_unref);
    entry->answered = FALSE;
}

static gboolean convert(gpointer request, G_GNUC_UNUSED GError **error)
{
    VsFedSight *fed = request;
    const VsSight *sight = fed->sight;
    if (!sight)
        return TRUE;
    fed->depth = sight->depth ? vs_depth_scale_paint(VS_SCALE_DEPTH, sight->depth) : NULL;
    fed->depth_error =
        sight->depth_error ? vs_depth_scale_paint(VS_SCALE_ERROR, sight->depth_error) : NULL;
    fed->retrieved = sight->retrieved ? vs_texture_from_image(sight->retrieved) : NULL;
    fed->partner = sight->partner_image ? vs_texture_from_image(sight->partner_image) : NULL;
    return TRUE;
}

static void announce(VsSightFeed *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void on_converted(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    VsSightFeed *self = owner;
    VsFedSight *fed = request;
    for (Entry *entry = self->entries; entry < self->entries + N_PLACES; entry++) {
        if (entry->translation != self->asked || !fed->job)
            continue;
        clear_fed(&entry->fed);
        entry->fed = *fed;
        entry->answered = TRUE;
        *fed = (VsFedSight){0};
    }
    g_clear_pointer(&self->asked, vs_image_unref);
    go_on(self);
    announce(self);
}

static void on_seen(gpointer owner, VsJob *job)
{
    static const VsWorkKind work = {convert, on_converted, clear_fed, FALSE};
    VsSightFeed *self = owner;
    VsFedSight *fed = g_new0(VsFedSight, 1);
    fed->job = g_object_ref(job);
    fed->sight = vs_job_error(job) ? NULL : vs_sight_job_result(job);
    vs_work_start(&work, self, &self->converting, fed);
}

static void on_note(VsSightFeed *self, const char *text)
{
    g_signal_emit(self, note_signal, 0, text);
}

static void go_on(VsSightFeed *self)
{
    for (const Entry *entry = self->entries; entry < self->entries + N_PLACES; entry++) {
        if (self->asked || !entry->item || entry->answered)
            continue;
        VsJob *job = vs_sight_job_new(self->navigator, entry->item->snapshot, entry->item->frame,
                                      entry->translation);
        self->asked = vs_image_ref(entry->translation);
        g_signal_connect_object(job, "progress", G_CALLBACK(announce), self, G_CONNECT_SWAPPED);
        g_signal_connect_object(job, "note", G_CALLBACK(on_note), self, G_CONNECT_SWAPPED);
        vs_job_slot_start(&self->job, job, on_seen, self);
    }
}

static void stop(VsSightFeed *self)
{
    vs_job_slot_abandon(&self->job);
    vs_work_cancel(&self->converting);
    g_clear_pointer(&self->asked, vs_image_unref);
}

static void vs_sight_feed_dispose(GObject *object)
{
    VsSightFeed *self = VS_SIGHT_FEED(object);
    stop(self);
    for (int place = 0; place < N_PLACES; place++)
        clear_entry(&self->entries[place]);
    g_clear_object(&self->navigator);
    G_OBJECT_CLASS(vs_sight_feed_parent_class)->dispose(object);
}

static void vs_sight_feed_class_init(VsSightFeedClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = vs_sight_feed_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
    note_signal = vs_signal_new(klass, "note", 1);
}

static void vs_sight_feed_init(G_GNUC_UNUSED VsSightFeed *self)
{
}

VsSightFeed *vs_sight_feed_new(VsEngine *engine, const char *project_folder)
{
    VsSightFeed *self = g_object_new(VS_TYPE_SIGHT_FEED, NULL);
    self->navigator = vs_navigator_new(engine, project_folder);
    return self;
}

static Entry claim_entry(VsSightFeed *self, const VsFedFrame *frame)
{
    Entry claimed = {0};
    if (!frame || !frame->translated)
        return claimed;
    for (Entry *entry = self->entries; entry < self->entries + N_PLACES; entry++) {
        if (entry->item && entry->item->frame == frame->layers.item->frame) {
            claimed = *entry;
            *entry = (Entry){0};
            break;
        }
    }
    g_set_object(&claimed.item, frame->layers.item);
    if (claimed.translation != frame->translated) {
        g_clear_pointer(&claimed.translation, vs_image_unref);
        claimed.translation = vs_image_ref(frame->translated);
        claimed.answered = FALSE;
    }
    return claimed;
}

void vs_sight_feed_want(VsSightFeed *self, const VsFedFrame *shown, const VsFedFrame *next)
{
    Entry wanted[N_PLACES];
    wanted[SHOWN] = claim_entry(self, shown);
    wanted[NEXT] = claim_entry(self, next);
    for (int place = 0; place < N_PLACES; place++) {
        clear_entry(&self->entries[place]);
        self->entries[place] = wanted[place];
    }
    go_on(self);
}

void vs_sight_feed_renew(VsSightFeed *self)
{
    stop(self);
    for (int place = 0; place < N_PLACES; place++) {
        clear_fed(&self->entries[place].fed);
        self->entries[place].answered = FALSE;
    }
    go_on(self);
    announce(self);
}

const VsFedSight *vs_sight_feed_get(VsSightFeed *self)
{
    return self->entries[SHOWN].fed.job ? &self->entries[SHOWN].fed : NULL;
}

gboolean vs_sight_feed_has_next(VsSightFeed *self)
{
    return !self->entries[NEXT].item || self->entries[NEXT].answered;
}

const char *vs_sight_feed_activity(VsSightFeed *self)
{
    return self->job ? vs_job_progress(self->job).activity : NULL;
}
