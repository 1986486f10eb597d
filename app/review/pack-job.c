#include "app/review/pack-job.h"

#include "app/evaluate/report-files.h"
#include "app/jobs/job-private.h"
#include "app/project/outside.h"
#include "app/review/page.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

enum { MAIL_BYTES = 18 * 1000 * 1000, MOST_PICTURE_BYTES = VS_PACK_MOST_BYTES - (32 << 20) };

typedef struct {
    VsProject *project;
    VsReview *review;
    gboolean overwrite;
    VsPackResult result;
} Packing;

typedef struct {
    VsDesk *desk;
    VsPack *pack;
    char **page_items;
    gsize bytes; /* atomic */
} Encoding;

static char *with_html_ending(const char *out)
{
    const char *slash = strrchr(out, '/');
    const char *name = slash ? slash + 1 : out;
    const char *dot = strrchr(name, '.');

    return g_strdup_printf("%.*s.html", (int)(dot && dot > name ? (gsize)(dot - out) : strlen(out)),
                           out);
}

static gboolean exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Such as mktemp leaves. */
static gboolean is_empty_file(const char *path)
{
    GStatBuf status;

    return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
}

/* review.zip has review.html, or review.zip.html if that is another's, as of review.old. */
static char *page_path(const char *out)
{
    g_autofree char *usual = with_html_ending(out), *own = g_strconcat(out, ".html", NULL);

    return exists(own) || (exists(usual) && !vs_file_begins_with(out, "PK"))
               ? g_steal_pointer(&own)
               : g_steal_pointer(&usual);
}

static gboolean check_free(const char *path, const char *start, gboolean overwrite, GError **error)
{
    if (!exists(path) || is_empty_file(path))
        return TRUE;
    if (!vs_file_begins_with(path, start))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s exists, and is not an earlier pack’s. Choose another name"),
                       vs_file_label(path));
    return overwrite || vs_fail(error, VS_ERROR_BAD_INPUT,
                                _("%s exists; name another file, or replace it with --overwrite"),
                                vs_file_label(path));
}

gboolean vs_pack_check_out(VsProject *project, const char *out, gboolean overwrite, GError **error)
{
    g_autofree char *usual = with_html_ending(out), *page = page_path(out);
    g_autofree char *folder = g_path_get_dirname(out);

    if (g_ascii_strcasecmp(usual, out) == 0 || g_str_has_suffix(out, "/"))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A pack is a ZIP file, so give it a name such as review.zip. The page for "
                         "browsers is written beside it"));

    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, error);

    return snapshot && vs_snapshot_check_outside(snapshot, out, error) &&
           check_free(out, "PK", overwrite, error) &&
           check_free(page, VS_PAGE_START, overwrite, error) && vs_file_make_folder(folder, error);
}

static gboolean check_size(gsize bytes, GError **error)
{
    return bytes <= MOST_PICTURE_BYTES ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("The pack would be larger than the limit of 1 GiB. Make a shorter review"));
}

static gboolean pack_item(guint position, gpointer data, GError **error)
{
    Encoding *encoding = data;
    g_autoptr(VsBlindItem) item = encoding->desk->calls->read_item(encoding->desk, position, error);
    gsize bytes = 0;

    if (!item || !vs_pack_put_item(encoding->pack, position, item, error))
        return FALSE;
    for (VsPackPart part = 0; part < VS_PACK_PART_COUNT; part++) {
        GBytes *file = encoding->pack->items[position].parts[part];

        bytes += file ? g_bytes_get_size(file) : 0;
    }
    return check_size(bytes + g_atomic_pointer_add(&encoding->bytes, bytes), error);
}

static gboolean draw_item(guint position, gpointer data, GError **error)
{
    const Encoding *encoding = data;

    encoding->page_items[position] = vs_page_item(encoding->pack, position, error);
    return encoding->page_items[position] != NULL;
}

static gboolean write_bytes(const char *path, GBytes *bytes, gsize *size, GError **error)
{
    const void *data = g_bytes_get_data(bytes, size);

    return vs_file_write(path, data, *size, error);
}

static gboolean write_both(VsPackResult *result, const Encoding *encoding, GError **error)
{
    g_autoptr(GBytes) zip = vs_pack_encode(encoding->pack, error);

    if (!zip || !write_bytes(result->pack, zip, &result->pack_bytes, error))
        return FALSE;
    g_clear_pointer(&zip, g_bytes_unref);

    g_autoptr(GBytes) page = vs_page_encode(encoding->pack, encoding->page_items);

    if (write_bytes(result->page, page, &result->page_bytes, error))
        return TRUE;
    vs_file_remove(result->pack, NULL);
    return FALSE;
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Packing *self = state;
    const guint count = self->review->items->len;
    g_autoptr(VsDesk) desk =
        vs_pack_check_out(self->project, self->result.pack, self->overwrite, error)
            ? vs_desk_open_review(vs_project_folder(self->project), self->review, error)
            : NULL;

    if (!desk)
        return FALSE;
    self->result.page = page_path(self->result.pack);

    g_autoptr(VsPack) pack = vs_pack_new(self->review->uid, self->review->kind, count);

    pack->to_virtual = desk->to_virtual;

    Encoding encoding = {.desk = desk, .pack = pack, .page_items = g_new0(char *, count)};
    const guint threads = g_get_num_processors();
    const VsJobItems packing = {_("Packing"), count, threads, pack_item, &encoding};
    const VsJobItems drawing = {_("Making the page"), count, threads, draw_item, &encoding};
    const gboolean done =
        vs_job_spread(job, &vs_alone, &packing, error) && check_size(vs_pack_level(pack), error) &&
        vs_job_spread(job, &vs_alone, &drawing, error) && vs_job_may_continue(job, error) &&
        write_both(&self->result, &encoding, error);

    for (guint i = 0; i < count; i++) {
        const VsReviewItem *item = vs_review_item(self->review, i);

        self->result.real_frames +=
            item->first == i && vs_review_picture_is_of_patient(item->sides);
        g_free(encoding.page_items[i]);
    }
    g_free((gpointer)encoding.page_items);
    return done;
}

static void free_packing(gpointer state)
{
    Packing *self = state;

    vs_project_unref(self->project);
    vs_review_unref(self->review);
    g_free(self->result.pack);
    g_free(self->result.page);
    g_free(self);
}

static const VsJobKind kind = {run, free_packing};

VsJob *vs_pack_job_new(VsProject *project, VsReview *review, const char *out, gboolean overwrite)
{
    Packing *self = g_new(Packing, 1);

    *self = (Packing){.project = vs_project_ref(project),
                      .review = vs_review_ref(review),
                      .overwrite = overwrite,
                      .result = {.pack = g_strdup(out)}};
    return vs_job_new(&kind, self);
}

const VsPackResult *vs_pack_job_result(VsJob *job)
{
    return &((Packing *)vs_job_state(job, &kind))->result;
}

char *vs_pack_advice(const VsPackResult *result)
{
    g_autofree char *page_size = g_format_size(result->page_bytes);
    g_autofree char *pack_size = g_format_size(result->pack_bytes);
    GString *text = g_string_new(NULL);

    g_string_append_printf(text,
                           _("Send each reviewer one of these. They send a small file back.\n"
                             "For any browser: %s (%s)\nFor Verisim: %s (%s)\n"),
                           vs_file_label(result->page), page_size, vs_file_label(result->pack),
                           pack_size);
    if (result->page_bytes > MAIL_BYTES)
        g_string_append_printf(text, "%s\n", _("The page is too large for most email."));
    if (result->real_frames == 0)
        g_string_append(text, _("They hold no real frame."));
    else
        g_string_append_printf(
            text,
            g_dngettext(GETTEXT_PACKAGE,
                        "They hold %u real patient frame. Send them only where that may go.",
                        "They hold %u real patient frames. Send them only where those may go.",
                        result->real_frames),
            result->real_frames);
    return g_string_free(text, FALSE);
}
