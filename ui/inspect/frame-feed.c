#include "ui/inspect/frame-feed.h"

#include "app/jobs/inspect.h"
#include "ui/model/job-slot.h"
#include "ui/model/work.h"
#include "ui/pictures/texture.h"
#include "ui/widgets.h"

/* In the order in which they are worked on. */
enum { SHOWN, NEXT, PREVIOUS, N_PLACES };

typedef struct {
    VsFrameFeed *feed;
    VsFrameItem *item;
    VsFedFrame fed;
    gboolean read, mapped, translated; /* each has been tried */
    gboolean unreadable;
    GCancellable *reading, *converting;
    VsJob *translating;
} Entry;

struct _VsFrameFeed {
    GObject parent_instance;
    VsInspector *inspector;
    char *run_folder, *identity;
    VsDomainKind source;
    int step;
    VsCorruptions corruptions;
    gboolean in_view;
    VsBasis *basis;
    VsScores *scores;
    Entry *entries[N_PLACES];
};

G_DEFINE_FINAL_TYPE(VsFrameFeed, vs_frame_feed, G_TYPE_OBJECT)

static guint changed_signal, ahead_signal;

static void go_on(VsFrameFeed *self);

static void announce(Entry *entry)
{
    VsFrameFeed *feed = entry->feed;
    go_on(feed);
    g_signal_emit(feed, entry == feed->entries[SHOWN] ? changed_signal : ahead_signal, 0);
}

typedef struct {
    VsFrameLayers layers; /* without an item if they are there already */
    VsFrameLayers edited; /* without an item unless there is an edit */
    const VsAnnotation *edit;
    VsScores *scores;
    const VsScoredFrame *scored;
    VsDistortion *maps;
    GError *map_error;
} Reading;

static gboolean read_files(gpointer request, GError **error)
{
    Reading *reading = request;
    if (reading->scored)
        reading->maps = vs_scores_read_maps(reading->scores, reading->scored, &reading->map_error);
    return (!reading->layers.item || vs_frame_layers_read(&reading->layers, error)) &&
           (!reading->edit || vs_frame_layers_read_mask(&reading->edited, reading->edit, error));
}

static void on_read(gpointer owner, gpointer request, const GError *error)
{
    Entry *entry = owner;
    Reading *reading = request;
    if (reading->layers.item) {
        entry->fed.layers = reading->layers;
        reading->layers = (VsFrameLayers){0};
    }
    entry->fed.edited = reading->edited;
    reading->edited = (VsFrameLayers){0};
    entry->fed.maps = g_steal_pointer(&reading->maps);
    error = error ? error : reading->map_error;
    if (error) {
        g_set_str(&entry->fed.failure, error->message);
        entry->unreadable = TRUE;
    }
    entry->read = entry->mapped = TRUE;
    announce(entry);
}

static void clear_reading(gpointer request)
{
    Reading *reading = request;
    vs_frame_layers_clear(&reading->layers);
    vs_frame_layers_clear(&reading->edited);
    g_clear_pointer(&reading->scores, vs_scores_unref);
    g_clear_pointer(&reading->maps, vs_distortion_free);
    g_clear_error(&reading->map_error);
}

static void start_reading(Entry *entry)
{
    static const VsWorkKind work = {read_files, on_read, clear_reading, FALSE};
    VsScores *scores = entry->feed->scores;
    Reading *reading = g_new0(Reading, 1);
    reading->layers.item = entry->read ? NULL : g_object_ref(entry->item);
    reading->scores = scores ? vs_scores_ref(scores) : NULL;
    reading->scored = scores ? vs_scores_find_last(scores, entry->item->frame) : NULL;
    if (entry->feed->basis && entry->item->domain == VS_SYNTHETIC)
        reading->edit = vs_numbering_edit(entry->feed->basis->numbering, entry->item->frame);
    reading->edited.item = reading->edit ? g_object_ref(entry->item) : NULL;
    vs_work_start(&work, entry, &entry->reading, reading);
}

typedef struct {
    VsJob *job;
    GdkTexture *translation, *corrupted, *cleaned;
} Conversion;

static gboolean convert(gpointer request, G_GNUC_UNUSED GError **error)
{
    Conversion *conversion = request;
    const VsInspectResult *result = vs_inspect_job_result(conversion->job);
    conversion->translation = vs_texture_from_image(result->image);
    conversion->corrupted = result->corrupted ? vs_texture_from_image(result->corrupted) : NULL;
    conversion->cleaned = result->cleaned ? vs_texture_from_image(result->cleaned) : NULL;
    return TRUE;
}

static void on_converted(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    Entry *entry = owner;
    Conversion *conversion = request;
    g_set_object(&entry->fed.translation, conversion->translation);
    g_set_object(&entry->fed.corrupted, conversion->corrupted);
    g_set_object(&entry->fed.cleaned, conversion->cleaned);
    g_clear_pointer(&entry->fed.translated, vs_image_unref);
    entry->fed.translated = vs_image_ref(vs_inspect_job_result(conversion->job)->image);
    g_set_str(&entry->fed.identity, vs_inspect_job_result(conversion->job)->identity);
    if (!entry->unreadable)
        g_clear_pointer(&entry->fed.failure, g_free);
    entry->translated = TRUE;
    announce(entry);
}

static void clear_conversion(gpointer request)
{
    Conversion *conversion = request;
    g_object_unref(conversion->job);
    g_clear_object(&conversion->translation);
    g_clear_object(&conversion->corrupted);
    g_clear_object(&conversion->cleaned);
}

static void drop_translation(Entry *entry)
{
    g_clear_object(&entry->fed.translation);
    g_clear_object(&entry->fed.corrupted);
    g_clear_object(&entry->fed.cleaned);
    g_clear_pointer(&entry->fed.translated, vs_image_unref);
    g_clear_pointer(&entry->fed.identity, g_free);
    if (!entry->unreadable)
        g_clear_pointer(&entry->fed.failure, g_free);
}

static void on_translated(gpointer owner, VsJob *job)
{
    static const VsWorkKind work = {convert, on_converted, clear_conversion, FALSE};
    Entry *entry = owner;
    if (vs_job_error(job)) {
        drop_translation(entry);
        g_set_str(&entry->fed.failure, vs_job_error(job)->message);
        entry->translated = TRUE;
        announce(entry);
        return;
    }
    Conversion *conversion = g_new0(Conversion, 1);
    conversion->job = g_object_ref(job);
    vs_work_start(&work, entry, &entry->converting, conversion);
}

static void start_translating(Entry *entry)
{
    VsFrameFeed *feed = entry->feed;
    VsInspectRequest request = {.run_folder = feed->run_folder,
                                .step = feed->step,
                                .identity = feed->step == VS_NEWEST_MODEL ? feed->identity : NULL,
                                .snapshot = entry->item->snapshot,
                                .frame = entry->item->frame,
                                .domain = entry->item->domain,
                                .source = entry->fed.layers.image,
                                .corruptions = feed->corruptions,
                                .in_view = feed->in_view};
    vs_job_slot_start(&entry->translating, vs_inspect_job_new(feed->inspector, request),
                      on_translated, entry);
}

static void stop_translating(Entry *entry)
{
    vs_job_slot_abandon(&entry->translating);
    vs_work_cancel(&entry->converting);
}

static gboolean lacks_translation(const Entry *entry)
{
    return !entry->translated && entry->item->domain == entry->feed->source &&
           (!entry->read || entry->fed.layers.image);
}

/* One frame is read at a time, and one translated, so that the shown one never queues. */
static void go_on(VsFrameFeed *self)
{
    gboolean reader_busy = FALSE;
    gboolean engine_busy = !self->run_folder;
    for (int place = 0; place < N_PLACES; place++) {
        Entry *entry = self->entries[place];
        if (!entry)
            continue;
        if (!entry->mapped && !entry->reading && !reader_busy)
            start_reading(entry);
        reader_busy |= !entry->mapped;

        if (engine_busy && !entry->converting)
            stop_translating(entry);
        else if (lacks_translation(entry) && entry->read && !entry->translating &&
                 !entry->converting)
            start_translating(entry);
        engine_busy |= lacks_translation(entry);
    }
}

static void free_entry(Entry *entry)
{
    vs_work_cancel(&entry->reading);
    stop_translating(entry);
    drop_translation(entry);
    vs_frame_layers_clear(&entry->fed.layers);
    vs_frame_layers_clear(&entry->fed.edited);
    g_clear_pointer(&entry->fed.maps, vs_distortion_free);
    g_free(entry->fed.failure);
    g_object_unref(entry->item);
    g_free(entry);
}

static void vs_frame_feed_dispose(GObject *object)
{
    VsFrameFeed *self = VS_FRAME_FEED(object);
    for (int place = 0; place < N_PLACES; place++)
        g_clear_pointer(&self->entries[place], free_entry);
    g_clear_object(&self->inspector);
    g_clear_pointer(&self->basis, vs_basis_unref);
    g_clear_pointer(&self->scores, vs_scores_unref);
    g_clear_pointer(&self->run_folder, g_free);
    g_clear_pointer(&self->identity, g_free);
    G_OBJECT_CLASS(vs_frame_feed_parent_class)->dispose(object);
}

static void vs_frame_feed_class_init(VsFrameFeedClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = vs_frame_feed_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
    ahead_signal = vs_signal_new(klass, "ahead", 0);
}

static void vs_frame_feed_init(G_GNUC_UNUSED VsFrameFeed *self)
{
}

VsFrameFeed *vs_frame_feed_new(VsEngine *engine)
{
    VsFrameFeed *self = g_object_new(VS_TYPE_FRAME_FEED, NULL);
    self->inspector = vs_inspector_new(engine);
    return self;
}

static void translate_again(Entry *entry, gboolean keeps_picture)
{
    if (!keeps_picture)
        drop_translation(entry);
    stop_translating(entry);
    entry->translated = FALSE;
}

void vs_frame_feed_set_input(VsFrameFeed *self, const VsCorruptions *corruptions, gboolean in_view)
{
    if (memcmp(&self->corruptions, corruptions, sizeof *corruptions) == 0 &&
        self->in_view == in_view)
        return;
    self->corruptions = *corruptions;
    self->in_view = in_view;
    for (int place = 0; place < N_PLACES; place++)
        if (self->entries[place])
            translate_again(self->entries[place], place == SHOWN);
    go_on(self);
    g_signal_emit(self, changed_signal, 0);
}

void vs_frame_feed_set_run(VsFrameFeed *self, const char *run_folder, VsDomainKind source, int step,
                           const char *identity)
{
    gboolean other =
        g_set_str(&self->run_folder, run_folder) || self->step != step || self->source != source;
    gboolean renewed = g_set_str(&self->identity, identity) && identity && step == VS_NEWEST_MODEL;
    self->step = step;
    self->source = source;
    if (!other && !renewed)
        return;
    for (int place = 0; place < N_PLACES; place++) {
        Entry *entry = self->entries[place];
        if (!entry || (!other && g_strcmp0(entry->fed.identity, identity) == 0))
            continue;
        /* A translation must never stand under another run's name, but may wait for a newer. */
        translate_again(entry, !other && place == SHOWN);
    }
    go_on(self);
    g_signal_emit(self, changed_signal, 0);
}

void vs_frame_feed_set_scores(VsFrameFeed *self, VsBasis *basis, VsScores *scores)
{
    if (self->basis == basis && self->scores == scores)
        return;
    g_clear_pointer(&self->basis, vs_basis_unref);
    self->basis = basis ? vs_basis_ref(basis) : NULL;
    g_clear_pointer(&self->scores, vs_scores_unref);
    self->scores = scores ? vs_scores_ref(scores) : NULL;
    for (int place = 0; place < N_PLACES; place++) {
        Entry *entry = self->entries[place];
        if (!entry)
            continue;
        vs_work_cancel(&entry->reading);
        g_clear_pointer(&entry->fed.maps, vs_distortion_free);
        vs_frame_layers_clear(&entry->fed.edited);
        entry->mapped = FALSE;
    }
    go_on(self);
    g_signal_emit(self, changed_signal, 0);
}

/* Takes `item`. A frame that has failed is tried again. */
static Entry *claim_entry(VsFrameFeed *self, VsFrameItem *item)
{
    for (int place = 0; place < N_PLACES; place++) {
        Entry *entry = self->entries[place];
        if (entry && entry->item->frame == item->frame && !entry->fed.failure) {
            g_object_unref(item);
            return g_steal_pointer(&self->entries[place]);
        }
    }
    Entry *entry = g_new0(Entry, 1);
    entry->feed = self;
    entry->item = item;
    return entry;
}

void vs_frame_feed_show(VsFrameFeed *self, GListModel *frames, guint position)
{
    const guint positions[N_PLACES] = {position, position + 1, position - 1};
    Entry *entries[N_PLACES] = {NULL};
    for (int place = 0; place < N_PLACES && position != GTK_INVALID_LIST_POSITION; place++) {
        VsFrameItem *item = g_list_model_get_item(frames, positions[place]);
        entries[place] = item ? claim_entry(self, item) : NULL;
    }
    for (int place = 0; place < N_PLACES; place++) {
        g_clear_pointer(&self->entries[place], free_entry);
        self->entries[place] = entries[place];
    }
    go_on(self);
    g_signal_emit(self, changed_signal, 0);
}

static const VsFedFrame *fed_of(const Entry *entry)
{
    return entry && entry->read ? &entry->fed : NULL;
}

const VsFedFrame *vs_frame_feed_get(VsFrameFeed *self)
{
    return fed_of(self->entries[SHOWN]);
}

const VsFedFrame *vs_frame_feed_peek(VsFrameFeed *self, int way)
{
    return fed_of(self->entries[way > 0 ? NEXT : PREVIOUS]);
}

const char *vs_frame_feed_get_run(VsFrameFeed *self)
{
    return self->run_folder;
}

gboolean vs_frame_feed_is_translating(VsFrameFeed *self)
{
    return self->run_folder && self->entries[SHOWN] && lacks_translation(self->entries[SHOWN]);
}

gboolean vs_frame_feed_has_next(VsFrameFeed *self)
{
    const Entry *next = self->entries[NEXT];
    return fed_of(next) && !(self->run_folder && lacks_translation(next));
}
