#include "app/review/pack-reply.h"
#include "app/review/pack.h"
#include "engine/base/file.h"

/* Where answers may lie. The spare copy outlasts a pack that is moved, or was opened from a mail
 * program's temporary folder. */
typedef enum { SPARE, BESIDE, HOME, PLACE_COUNT } Place;

typedef struct {
    VsPack *pack;
    char *folders[PLACE_COUNT];
    Place place; /* of the file to send back */
    VsReply *reply;
} PackDesk;

static VsBlindItem *read_item(VsDesk *desk, guint position, GError **error)
{
    return vs_pack_get_item(((const PackDesk *)desk->state)->pack, position, error);
}

static VsReply *read_fitting(const VsPack *pack, const char *path)
{
    g_autoptr(VsReply) reply = vs_reply_read(path, NULL);

    return reply && vs_reply_fit(reply, pack->kind, pack->count, NULL) ? g_steal_pointer(&reply)
                                                                       : NULL;
}

/* Of the reviewer of that name, or of anyone. `newest` is NULL, or gives way to a newer one. */
static void find_newest(const PackDesk *self, Place place, const char *name, VsReply **newest)
{
    g_auto(GStrv) paths = vs_replies_find(self->folders[place], self->pack->review, NULL);

    for (GStrv path = paths; *path; path++) {
        g_autoptr(VsReply) reply = read_fitting(self->pack, *path);

        if (!reply || (name && !vs_reply_is_of(reply, name)) ||
            (*newest && (*newest)->revision >= reply->revision))
            continue;
        g_clear_pointer(newest, vs_reply_free);
        *newest = g_steal_pointer(&reply);
    }
}

static GArray *sit(VsDesk *desk, const char *reviewer, GError **error)
{
    PackDesk *self = desk->state;
    g_autoptr(VsReply) reply = NULL;

    for (Place place = 0; place < PLACE_COUNT; place++)
        find_newest(self, place, reviewer, &reply);
    if (!reply)
        reply = vs_reply_new(self->pack->review, reviewer);
    g_array_set_size(reply->answers, desk->count);

    char *path = vs_reply_write(reply, self->folders[BESIDE], NULL);

    self->place = path ? BESIDE : HOME;
    path = path ? path : vs_reply_write(reply, self->folders[HOME], error);
    if (!path)
        return NULL;
    g_free(desk->answers_path);
    desk->answers_path = path;
    g_clear_pointer(&self->reply, vs_reply_free);
    self->reply = g_steal_pointer(&reply);

    GArray *answers = vs_answers_new(desk->count);

    for (guint i = 0; i < desk->count; i++)
        vs_answers_set(answers, i, vs_answer_at(self->reply->answers, i));
    return answers;
}

/* The same reviewer may have the pack open twice. */
static void catch_up(PackDesk *self, const char *path)
{
    g_autoptr(VsReply) stored = read_fitting(self->pack, path);

    if (stored && stored->revision > self->reply->revision) {
        vs_reply_free(self->reply);
        self->reply = g_steal_pointer(&stored);
    }
}

static gboolean store(VsDesk *desk, guint position, const VsAnswer *answer, GError **error)
{
    PackDesk *self = desk->state;

    catch_up(self, desk->answers_path);

    VsReply *reply = self->reply;
    g_autoptr(GArray) before = vs_answers_new(1);

    vs_answers_set(before, 0, vs_answer_at(reply->answers, position));
    vs_answers_set(reply->answers, position, answer);
    reply->reached = MAX(reply->reached, position + 1);
    reply->revision = MAX(reply->revision + 1, g_get_real_time() / G_TIME_SPAN_MILLISECOND);

    g_autofree char *path = vs_reply_write(reply, self->folders[self->place], error);

    if (!path)
        vs_answers_set(reply->answers, position, vs_answer_at(before, 0));
    else if (vs_file_make_folder(self->folders[SPARE], NULL))
        g_free(vs_reply_write(reply, self->folders[SPARE], NULL));
    return path != NULL;
}

static void free_state(gpointer state)
{
    PackDesk *self = state;

    vs_pack_free(self->pack);
    for (Place place = 0; place < PLACE_COUNT; place++)
        g_free(self->folders[place]);
    g_clear_pointer(&self->reply, vs_reply_free);
    g_free(self);
}

VsDesk *vs_pack_open_desk(const char *path, GError **error)
{
    static const VsDeskKind calls = {
        .read_item = read_item, .sit = sit, .store = store, .free_state = free_state};
    VsPack *pack = vs_pack_read(path, error);

    if (!pack)
        return NULL;

    PackDesk *self = g_new0(PackDesk, 1);
    VsDesk *desk = vs_desk_new(&calls, self, pack->kind, pack->count);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autoptr(VsReply) last = NULL;

    self->pack = pack;
    self->folders[SPARE] =
        g_build_filename(g_get_user_data_dir(), "verisim", "answers", pack->review, NULL);
    self->folders[BESIDE] = g_path_get_dirname(absolute);
    self->folders[HOME] = g_strdup(g_get_home_dir());
    /* Only this user's own: answers beside the pack may be a colleague's. */
    find_newest(self, SPARE, NULL, &last);
    desk->last_reviewer = last ? g_strdup(last->name) : NULL;
    desk->has_real_frames = vs_pack_has_real_frames(pack);
    desk->to_virtual = pack->to_virtual;
    return desk;
}
