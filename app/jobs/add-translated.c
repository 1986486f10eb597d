#include "app/jobs/add-translated.h"

#include "app/datasets/paths.h"
#include "app/jobs/job-private.h"
#include "app/jobs/match-translations.h"
#include "app/project/run-imported.h"
#include "app/project/run-record.h"
#include "engine/backends/device.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Rounding to a network's multiples stays within this. */
#define SAME_SHAPE 0.05

enum { MOST_READERS = 16 };

/* What reading a paired file gave. */
typedef struct {
    VsImportedPicture *picture;
    GError *failure;
    gboolean reshaped;
} Reading;

typedef struct {
    char *project, *run, *folder;
    VsDomainKind source;
    VsMatching *matching;
    GArray *readings;
    VsAddTranslatedResult result;
} Add;

static gboolean read_pair(guint index, gpointer data, G_GNUC_UNUSED GError **error)
{
    const Add *add = data;
    const VsPairing *pair = &g_array_index(add->matching->pairs, VsPairing, index);
    Reading *reading = &g_array_index(add->readings, Reading, index);
    g_autoptr(VsImage) image = vs_image_read(pair->path, &reading->failure);

    if (image) {
        const VsSize size = pair->frame->size;
        const double stretch = (double)image->width * size.height / image->height / size.width;

        reading->reshaped = fabs(log(stretch)) > SAME_SHAPE;
        reading->picture = vs_imported_picture_new(pair->frame, pair->path, &reading->failure);
    }
    return TRUE;
}

static void note_doubts(VsJob *job, guint reshaped, guint namesakes)
{
    if (reshaped > 0)
        vs_job_note(job,
                    _("Pictures of another shape than their frames: %u. They are stretched to fit, "
                      "which is right unless the tool cropped or padded them."),
                    reshaped);
    if (namesakes > 0)
        vs_job_note(job,
                    _("Pictures whose name the files of several frames have: %u. Each is taken for "
                      "the frame that the project calls so. To mean another, put it in a folder "
                      "that is named as that frame’s is."),
                    namesakes);
}

/* The pictures that can be read, which `add` keeps owning. */
static GPtrArray *read_pairs(VsJob *job, Add *add, GError **error)
{
    const GArray *pairs = add->matching->pairs;
    const VsJobItems items = {_("Reading translations"), pairs->len,
                              MIN(g_get_num_processors(), MOST_READERS), read_pair, add};
    guint reshaped = 0;

    g_array_set_size(add->readings, pairs->len);
    if (!vs_job_spread(job, &vs_alone, &items, error))
        return NULL;

    GPtrArray *pictures = g_ptr_array_new();
    for (guint i = 0; i < pairs->len; i++) {
        const Reading *reading = &g_array_index(add->readings, Reading, i);
        const char *path = g_array_index(pairs, VsPairing, i).path;

        reshaped += reading->reshaped;
        if (reading->picture)
            g_ptr_array_add(pictures, reading->picture);
        else
            vs_matching_reject(add->matching, path,
                               g_strdup(vs_file_cause(path, reading->failure)));
    }
    note_doubts(job, reshaped, add->matching->namesakes);
    return pictures;
}

static gboolean fail_unmatched(const Add *add, const VsFrame *example, GError **error)
{
    const GPtrArray *unmatched = add->matching->unmatched;
    const VsProblem *problem = unmatched->len > 0 ? unmatched->pdata[unmatched->len - 1] : NULL;

    if (!problem)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s holds no translated picture"),
                       vs_file_label(add->folder));
    return vs_fail(
        error, VS_ERROR_BAD_INPUT,
        add->source == VS_REAL
            ? _("No picture in %s can be matched with a real frame, which have names such as “%s”. "
                "%s: %s")
            : _("No picture in %s can be matched with a synthetic frame, which have names "
                "such as “%s”. %s: %s. Translations of real frames need the direction to-virtual"),
        vs_file_label(add->folder), example->name, vs_file_label(vs_path_name(problem->path)),
        problem->cause);
}

static void list_missing(Add *add, const GPtrArray *frames, const GPtrArray *pictures)
{
    guint next = 0;

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];

        if (next < pictures->len && vs_imported_picture_is_of(pictures->pdata[next], frame))
            next++;
        else if (!frame->left_out)
            g_ptr_array_add(add->result.missing, g_strdup(frame->name));
    }
}

static gboolean take_in(VsJob *job, Add *add, const char *run_folder, const GPtrArray *frames,
                        GError **error)
{
    g_autofree char *source = vs_path_absolute(add->folder);

    if (frames->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       add->source == VS_REAL
                           ? _("%s has no real frame that these could be translations of")
                           : _("%s has no synthetic frame that these could be translations of"),
                       vs_file_label(add->project));
    vs_job_report(job, _("Looking for translations"), 0, 0);
    add->matching = vs_match_translations(source, frames, vs_job_cancellable(job), error);

    g_autoptr(GPtrArray) pictures = add->matching ? read_pairs(job, add, error) : NULL;

    if (!pictures)
        return FALSE;
    if (pictures->len == 0)
        return fail_unmatched(add, frames->pdata[0], error);
    add->result.images = pictures->len;
    add->result.companions = add->matching->companions;
    add->result.unmatched = add->matching->unmatched;
    add->result.renewed = vs_run_exists(run_folder);
    list_missing(add, frames, pictures);
    return vs_imported_run_write(run_folder, source, pictures, add->source == VS_REAL, error);
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Add *add = state;
    g_autoptr(VsProject) project =
        vs_run_name_check(add->run, error) ? vs_project_open(add->project, error) : NULL;
    g_autoptr(VsProjectSnapshot) snapshot = project ? vs_project_snapshot(project, error) : NULL;
    g_autofree char *folder = snapshot ? vs_run_folder(vs_project_folder(project), add->run) : NULL;

    return folder && vs_imported_run_check_place(folder, add->source == VS_REAL, error) &&
           take_in(job, add, folder, snapshot->domains[add->source].frames, error);
}

static void clear_reading(gpointer data)
{
    Reading *reading = data;

    g_clear_pointer(&reading->picture, vs_imported_picture_free);
    g_clear_error(&reading->failure);
}

static void free_add(gpointer state)
{
    Add *add = state;

    g_free(add->project);
    g_free(add->run);
    g_free(add->folder);
    g_clear_pointer(&add->matching, vs_matching_free);
    g_array_unref(add->readings);
    g_ptr_array_unref(add->result.missing);
    g_free(add);
}

static const VsJobKind kind = {run_job, free_add};

VsJob *vs_add_translated_job_new(const char *project, const char *run, const char *folder,
                                 VsDomainKind source)
{
    Add *add = g_new(Add, 1);

    *add = (Add){.project = g_strdup(project),
                 .run = g_strdup(run),
                 .folder = g_strdup(folder),
                 .source = source,
                 .readings = g_array_new(FALSE, TRUE, sizeof(Reading)),
                 .result.missing = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(add->readings, clear_reading);
    return vs_job_new(&kind, add);
}

const VsAddTranslatedResult *vs_add_translated_job_result(VsJob *job)
{
    return &((Add *)vs_job_state(job, &kind))->result;
}

char *vs_add_translated_summary(const VsAddTranslatedResult *result)
{
    GString *text = g_string_new(NULL);
    const guint missing = result->missing->len, unmatched = result->unmatched->len;

    g_string_append_printf(text,
                           g_dngettext(GETTEXT_PACKAGE, "%u frame has a translation.",
                                       "%u frames have a translation.", result->images),
                           result->images);
    if (missing > 0)
        g_string_append_printf(
            text, g_dngettext(GETTEXT_PACKAGE, " %u has none.", " %u have none.", missing),
            missing);
    if (unmatched > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, " %u picture is not used.",
                                           " %u pictures are not used.", unmatched),
                               unmatched);
    if (result->companions > 0)
        g_string_append_printf(text, _(" Inputs and by-products that were passed over: %u."),
                               result->companions);
    return g_string_free(text, FALSE);
}
