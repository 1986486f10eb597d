#include "app/datasets/paths.h"
#include "app/project/edit-private.h"
#include "app/project/project-datasets.h"
#include "app/project/project-health.h"
#include "app/project/text-file.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { LARGEST_LIST = 256 << 20 };

typedef struct {
    VsFrameChoice choice;
    gboolean left_out;
} Leaving;

/* The frames that a word can mean. */
typedef struct {
    const VsFrame *in[VS_DOMAIN_COUNT];
    gboolean several; /* in one domain */
} Meaning;

gboolean vs_problem_can_be_left_out(VsProblemKind kind)
{
    return kind == VS_PROBLEM_DUPLICATE || kind == VS_PROBLEM_OUT_OF_BODY ||
           kind == VS_PROBLEM_MISSING_MASK || kind == VS_PROBLEM_STRAY_VALUE;
}

static void add_meaning(GHashTable *meanings, const char *word, VsDomainKind domain,
                        const VsFrame *frame)
{
    Meaning *meaning = g_hash_table_lookup(meanings, word);

    if (!meaning) {
        meaning = g_new0(Meaning, 1);
        g_hash_table_insert(meanings, (gpointer)word, meaning);
    }
    meaning->several |= meaning->in[domain] && meaning->in[domain] != frame;
    meaning->in[domain] = frame;
}

static gboolean choose_named(const VsProjectSnapshot *snapshot, VsDomainKind asked, GStrv words,
                             GHashTable *chosen, GError **error)
{
    g_autoptr(GHashTable) meanings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    for (VsDomainKind domain = 0; words && domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *frames = snapshot->domains[domain].frames;

        for (guint i = 0; vs_domain_includes(asked, domain) && i < frames->len; i++) {
            const VsFrame *frame = frames->pdata[i];

            add_meaning(meanings, frame->name, domain, frame);
            add_meaning(meanings, vs_path_name(frame->image_path), domain, frame);
            add_meaning(meanings, frame->image_path, domain, frame);
        }
    }
    for (; words && *words; words++) {
        g_autofree char *path = strchr(*words, '/') ? vs_path_absolute(*words) : NULL;
        const Meaning *meaning = g_hash_table_lookup(meanings, *words);

        meaning = meaning || !path ? meaning : g_hash_table_lookup(meanings, path);
        if (!meaning)
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("The project has no frame “%s”"),
                           vs_file_label(*words));
        if (meaning->several)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("Several frames are called “%s”. Give the path of one"),
                           vs_file_label(*words));
        if (meaning->in[VS_SYNTHETIC] && meaning->in[VS_REAL])
            return vs_fail_in_both_domains(*words, error);
        g_hash_table_insert(chosen,
                            (gpointer)meaning->in[meaning->in[VS_REAL] ? VS_REAL : VS_SYNTHETIC],
                            GINT_TO_POINTER(VS_LEFT_OUT_BY_USER));
    }
    return TRUE;
}

/* A spreadsheet's one column may have quotes, and separators after it. */
static gboolean choose_listed(const VsProjectSnapshot *snapshot, const VsFrameChoice *choice,
                              GHashTable *chosen, GError **error)
{
    g_autofree char *text = vs_text_file_read(choice->list, LARGEST_LIST, error);
    g_autoptr(GRegex) pattern = g_regex_new("^[ \\t\"]*([^#\\s\",;].*?)[ \\t\",;]*$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;

    if (!text)
        return FALSE;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);

        g_strv_builder_add(builder, word);
    }

    g_auto(GStrv) words = g_strv_builder_end(builder);

    if (choose_named(snapshot, choice->domain, words, chosen, error))
        return TRUE;
    vs_file_blame(choice->list, error);
    return FALSE;
}

static gboolean parse_problem(const char *name, VsProblemKind *kind, GError **error)
{
    for (*kind = 0; *kind < VS_PROBLEM_KIND_COUNT; ++*kind)
        if (vs_problem_can_be_left_out(*kind) && g_str_equal(name, vs_problem_kind_name(*kind)))
            return TRUE;
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("Frames cannot be chosen by “%s”: choose duplicate, out-of-body, missing-mask "
                     "or stray-value"),
                   vs_file_label(name));
}

static void choose_by_problem(const VsDomainContent *content, VsProblemKind kind,
                              GHashTable *chosen)
{
    g_autoptr(GPtrArray) frames = vs_frames_with_problem(content, kind);

    for (guint i = 0; i < frames->len; i++)
        g_hash_table_insert(chosen, frames->pdata[i], GINT_TO_POINTER(vs_left_out_reason(kind)));
}

static void choose_all(const GPtrArray *frames, GHashTable *chosen)
{
    for (guint i = 0; i < frames->len; i++)
        g_hash_table_insert(chosen, frames->pdata[i], GINT_TO_POINTER(VS_LEFT_OUT_BY_USER));
}

/* `chosen` gains each frame with the reason for which it would be left out. */
static gboolean choose(const VsProjectSnapshot *snapshot, const VsFrameChoice *choice,
                       GHashTable *chosen, GError **error)
{
    g_autoptr(GPtrArray) grouped =
        vs_frames_of_groups(snapshot, choice->domain, choice->groups, error);

    for (VsDomainKind domain = 0; grouped && domain < VS_DOMAIN_COUNT; domain++) {
        if (!vs_domain_includes(choice->domain, domain))
            continue;
        for (GStrv name = choice->problems; name && *name; name++) {
            VsProblemKind kind;

            if (!parse_problem(*name, &kind, error))
                return FALSE;
            choose_by_problem(&snapshot->domains[domain], kind, chosen);
        }
        choose_all(choice->all ? snapshot->domains[domain].frames : grouped, chosen);
    }
    return grouped && choose_named(snapshot, choice->domain, choice->frames, chosen, error) &&
           (!choice->list || choose_listed(snapshot, choice, chosen, error));
}

static gboolean apply(gpointer state, const VsEditing *editing, GError **error)
{
    const Leaving *edit = state;
    const VsScanMonitor *monitor = editing->monitor;
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    GHashTableIter place;
    gpointer key, reason;
    guint done = 0, changed = 0;

    if (!choose(editing->snapshot, &edit->choice, chosen, error))
        return FALSE;
    for (g_hash_table_iter_init(&place, chosen); g_hash_table_iter_next(&place, &key, &reason);) {
        const VsFrame *frame = key;

        if (monitor && g_cancellable_set_error_if_cancelled(monitor->cancellable, error))
            return FALSE;
        if (monitor && monitor->progress)
            monitor->progress(done++, g_hash_table_size(chosen), monitor->data);
        if (frame->blank || (frame->left_out != VS_LEFT_OUT_NOT) == edit->left_out)
            continue;
        vs_frame_store_left_out(editing->database, frame->dataset->id, frame,
                                edit->left_out ? GPOINTER_TO_INT(reason) : VS_LEFT_OUT_NOT);
        changed++;
    }
    g_ptr_array_add(editing->notes,
                    g_strdup_printf(edit->left_out
                                        ? g_dngettext(GETTEXT_PACKAGE, "Left %u frame out",
                                                      "Left %u frames out", changed)
                                        : g_dngettext(GETTEXT_PACKAGE, "Brought %u frame back",
                                                      "Brought %u frames back", changed),
                                    changed));
    return TRUE;
}

static void clear(gpointer state)
{
    VsFrameChoice *choice = &((Leaving *)state)->choice;

    g_strfreev(choice->frames);
    g_strfreev(choice->groups);
    g_strfreev(choice->problems);
    g_free(choice->list);
}

VsEdit *vs_edit_leave_out(const VsFrameChoice *choice, gboolean left_out)
{
    static const VsEditKind kind = {NULL, apply, clear};
    Leaving edit = {{choice->domain, g_strdupv(choice->frames), g_strdupv(choice->groups),
                     g_strdupv(choice->problems), g_strdup(choice->list), choice->all},
                    left_out};

    return vs_edit_new(&kind, &edit, sizeof edit);
}
