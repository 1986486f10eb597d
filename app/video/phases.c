#include "app/video/phases.h"

#include "app/datasets/paths.h"
#include "app/project/text-file.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { LARGEST_FILE = 256 << 20, MOST_NAMES = 1000 };

static const char separators[] = " \t,;\"";

static char *letters_of(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    char *folded = g_utf8_casefold(valid, -1), *kept = folded;

    for (const char *next = folded; *next; next++)
        if (!g_ascii_ispunct(*next) && !g_ascii_isspace(*next))
            *kept++ = *next;
    *kept = '\0';
    return folded;
}

gboolean vs_phase_names_match(const char *first, const char *second)
{
    g_autofree char *one = letters_of(first), *other = letters_of(second);

    return g_str_equal(one, other);
}

/* Cuts the name out of `line`, or returns NULL. */
static const char *split_line(char *line, guint64 *frame)
{
    char *name = NULL;

    line += strspn(line, separators);
    *frame = g_ascii_strtoull(line, &name, 10);
    if (!g_ascii_isdigit(*line) || *frame > VS_VIDEO_MAX_FRAMES || !strspn(name, separators))
        return NULL;
    name += strspn(name, separators);
    name[strcspn(name, "\t,;\"")] = '\0';
    return *g_strchomp(name) ? name : NULL;
}

GArray *vs_phases_parse(const char *text, GError **error)
{
    g_autoptr(GArray) phases = g_array_new(FALSE, FALSE, sizeof(VsPhase));
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *current = NULL;
    guint64 frame = 0, before = 0;

    for (guint i = 0; lines[i]; i++) {
        gboolean empty = !lines[i][strspn(lines[i], separators)];
        const char *name = split_line(lines[i], &frame);

        if (empty || (!name && i == 0))
            continue;
        if (!name || frame < before) {
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("Line %u is not a frame’s number and its phase, in rising order"), i + 1);
            return NULL;
        }
        before = frame;
        if (g_strcmp0(name, current) == 0)
            continue;
        current = g_intern_string(name);
        if (g_hash_table_add(names, (gpointer)current) && g_hash_table_size(names) > MOST_NAMES) {
            vs_fail(error, VS_ERROR_BAD_INPUT, _("It names more than %d phases"), MOST_NAMES);
            return NULL;
        }
        g_array_append_vals(phases, &(VsPhase){(guint)frame, current}, 1);
    }
    return g_steal_pointer(&phases);
}

static char *find_file(const char *video)
{
    static const char *const folders[] = {"../phase_annotations", "phase_annotations", "."};
    static const char *const endings[] = {"-phase.txt", "_phase.txt", "-phase.csv", "_phase.csv"};
    g_autofree char *folder = g_path_get_dirname(video), *stem = vs_path_stem(video);

    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(endings); j++) {
            g_autofree char *way = g_strconcat(folders[i], "/", stem, endings[j], NULL);
            g_autofree char *path = g_canonicalize_filename(way, folder);

            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

GArray *vs_phases_read(const char *path, GPtrArray *problems)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *file = find_file(path);
    g_autofree char *text = file ? vs_text_file_read(file, LARGEST_FILE, &error) : NULL;
    GArray *phases = text ? vs_phases_parse(text, &error) : NULL;

    if (error)
        vs_video_problems_add(problems, VS_PROBLEM_UNREADABLE, file, "%s",
                              vs_file_cause(file, error));
    return phases ? phases : g_array_new(FALSE, FALSE, sizeof(VsPhase));
}
