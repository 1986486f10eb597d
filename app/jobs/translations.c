#include "app/jobs/translations.h"

#include "app/jobs/model.h"
#include "app/jobs/teamwork.h"
#include "app/project/digest.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-imported.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/resize.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

enum { MOST_READERS = 16 };

struct VsTranslations {
    char *identity;
    char *file,
        *stamp; /* the model, checkpoint or list that they come from; NULL if untranslated */
    VsModel *model;
    VsDomainKind source;
    const VsFrameText *text; /* or NULL */
    GPtrArray *pictures;     /* VsImportedPicture, if they are another tool's */
    GHashTable *by_frame;    /* the same by their frames' names */
};

static void follow_file(VsTranslations *self, char *file)
{
    self->file = file;
    self->stamp = vs_path_stamp(file);
}

static gboolean open_imported(VsTranslations *self, VsEngine *engine, const char *run_folder,
                              GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    follow_file(self, g_build_filename(run_folder, VS_RUN_TRANSLATIONS, NULL));
    self->pictures = vs_imported_run_read(run_folder, error);
    if (!self->pictures)
        return FALSE;
    self->by_frame = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->pictures->len; i++) {
        VsImportedPicture *picture = self->pictures->pdata[i];

        g_hash_table_insert(self->by_frame, picture->frame, picture);
        if (picture->digest)
            vs_checksum_add(checksum, "%s %s", picture->digest, picture->frame);
    }
    self->identity = g_strdup(g_checksum_get_string(checksum));
    return !engine ||
           vs_team_check_same(vs_engine_team(engine), _("They have read different translations."),
                              self->identity, error);
}

static gboolean open_newest(VsTranslations *self, VsEngine *engine, const char *run_folder,
                            GError **error)
{
    char *file = vs_model_find_file(run_folder, error);

    if (!file)
        return FALSE;
    follow_file(self, file);
    if (engine)
        self->model = vs_model_open_checked(engine, file, FALSE, &self->identity, error);
    else
        self->identity = vs_file_digest(file, error);
    return engine ? self->model != NULL : self->identity != NULL;
}

static gboolean open_checkpoint(VsTranslations *self, VsEngine *engine, const char *run_folder,
                                int step, GError **error)
{
    follow_file(self, vs_checkpoint_path(run_folder, step));
    if (!*self->stamp)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s keeps no checkpoint of step %d"),
                       vs_file_label(run_folder), step);
    self->identity = vs_file_digest(self->file, error);
    if (self->identity && engine)
        self->model = vs_model_open_checkpoint(engine, run_folder, step, error);
    return engine ? self->model != NULL : self->identity != NULL;
}

static VsDomainKind source_of(const VsRunRecord *record)
{
    return vs_run_record_to_virtual(record) ? VS_REAL : VS_SYNTHETIC;
}

VsDomainKind vs_run_source_domain(const char *run_folder)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(run_folder, NULL);

    return source_of(record);
}

VsTranslations *vs_translations_open(VsEngine *engine, const char *run_folder, int step,
                                     GError **error)
{
    return vs_translations_open_from(engine, run_folder, step, VS_SYNTHETIC, error);
}

VsTranslations *vs_translations_open_from(VsEngine *engine, const char *run_folder, int step,
                                          VsDomainKind source, GError **error)
{
    if (vs_run_source_domain(run_folder) != source) {
        vs_fail(
            error, VS_ERROR_BAD_INPUT,
            source == VS_REAL
                ? _("%s makes renders look real, and this needs a run in the direction to-virtual")
                : _("%s gives real frames the virtual look, and this needs a run in the direction "
                    "to-real"),
            vs_file_label(run_folder));
        return NULL;
    }
    return vs_translations_open_any(engine, run_folder, step, error);
}

VsTranslations *vs_translations_open_any(VsEngine *engine, const char *run_folder, int step,
                                         GError **error)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(run_folder, NULL);
    VsTranslations *self = g_new0(VsTranslations, 1);
    gboolean opened;

    self->source = source_of(record);
    if (step != VS_NEWEST_MODEL)
        opened = open_checkpoint(self, engine, run_folder, step, error);
    else if (record && record->imported_from)
        opened = open_imported(self, engine, run_folder, error);
    else
        opened = open_newest(self, engine, run_folder, error);
    if (!opened)
        g_clear_pointer(&self, vs_translations_free);
    return self;
}

VsTranslations *vs_translations_untranslated(void)
{
    VsTranslations *self = g_new0(VsTranslations, 1);

    self->identity = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "untranslated", -1);
    return self;
}

void vs_translations_free(VsTranslations *translations)
{
    g_clear_pointer(&translations->model, vs_model_free);
    g_clear_pointer(&translations->by_frame, g_hash_table_unref);
    g_clear_pointer(&translations->pictures, g_ptr_array_unref);
    g_free(translations->identity);
    g_free(translations->file);
    g_free(translations->stamp);
    g_free(translations);
}

GArray *vs_translations_steps(const char *run_folder)
{
    return vs_checkpoint_steps(run_folder);
}

VsDomainKind vs_translations_source(const VsTranslations *translations)
{
    return translations->source;
}

const char *vs_translations_identity(const VsTranslations *translations)
{
    return translations->identity;
}

gboolean vs_translations_are_current(const VsTranslations *translations)
{
    g_autofree char *stamp = translations->file ? vs_path_stamp(translations->file) : NULL;

    for (guint i = 0; translations->pictures && i < translations->pictures->len; i++)
        if (!vs_imported_picture_is_current(translations->pictures->pdata[i]))
            return FALSE;
    return g_strcmp0(stamp, translations->stamp) == 0;
}

gboolean vs_translations_are_imported(const VsTranslations *translations)
{
    return translations->pictures != NULL;
}

guint vs_translations_threads(const VsTranslations *translations)
{
    return translations->model ? vs_model_threads(translations->model)
                               : MIN(g_get_num_processors() + 1, MOST_READERS);
}

static const VsImportedPicture *picture_of(const VsTranslations *self, const VsFrame *frame)
{
    const VsImportedPicture *picture =
        self->by_frame ? g_hash_table_lookup(self->by_frame, frame->name) : NULL;

    return picture && vs_imported_picture_is_of(picture, frame) ? picture : NULL;
}

gboolean vs_translations_has(const VsTranslations *translations, const VsFrame *frame)
{
    return !translations->pictures || picture_of(translations, frame);
}

const char *vs_translations_path(const VsTranslations *translations, const VsFrame *frame)
{
    const VsImportedPicture *picture = picture_of(translations, frame);

    return picture ? picture->path : NULL;
}

static VsImage *read_imported(const VsTranslations *self, const VsFrame *frame, GError **error)
{
    const VsImportedPicture *picture = picture_of(self, frame);

    if (!picture) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("This run has no translation of %s"), frame->name);
        return NULL;
    }

    g_autoptr(VsImage) image = vs_image_read(picture->path, error);

    if (image && !vs_imported_picture_is_current(picture)) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("%s has just changed. Try again once nothing writes to it"),
                vs_file_label(picture->path));
        return NULL;
    }
    return image ? vs_image_resize(image, NULL, frame->size, error) : NULL;
}

/* Takes `image`, which may be NULL. */
static VsImage *without_text(const VsTranslations *self, const VsFrame *frame, VsImage *image,
                             GError **error)
{
    g_autoptr(VsImage) taken = image;

    return image && self->text ? vs_frame_text_mask(self->text, frame, image, error)
                               : g_steal_pointer(&taken);
}

VsImage *vs_translations_read(VsTranslations *translations, const VsFrame *frame, VsImage *source,
                              GError **error)
{
    if (translations->pictures)
        return without_text(translations, frame, read_imported(translations, frame, error), error);
    g_return_val_if_fail(translations->model || !translations->file, NULL);

    g_autoptr(VsImage) input =
        without_text(translations, frame,
                     source ? vs_image_ref(source) : vs_frame_read_image(frame, error), error);

    if (!input || !translations->model)
        return g_steal_pointer(&input);
    return without_text(translations, frame, vs_model_translate(translations->model, input, error),
                        error);
}

void vs_translations_hide_text(VsTranslations *translations, const VsFrameText *text)
{
    translations->text = text;
}

gboolean vs_translations_can_clean(const VsTranslations *translations)
{
    return translations->model && vs_model_cleans(translations->model);
}

VsImage *vs_translations_clean(VsTranslations *translations, const VsImage *source, GError **error)
{
    return vs_model_clean(translations->model, source, error);
}
