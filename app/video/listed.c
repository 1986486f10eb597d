#include "app/video/listed.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/project/text-file.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { LARGEST_FILE = 256 << 20, LONGEST_LINE = 4096 };

typedef struct {
    const VsFootage *footage;
    GHashTable *by_name; /* a clip's index from 1 */
    GArray *listed;
} List;

/* Lower case, without extensions, and with one slash for whatever stands between words. */
static char *simplify(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *folded = g_utf8_casefold(valid, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t,;:\"/\\_-", -1);
    GString *simple = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        if (vs_name_is_video(*word) || vs_name_is_picture(*word))
            *strrchr(*word, '.') = '\0';
        if (**word && !g_str_equal(*word, "frame"))
            g_string_append_printf(simple, "%s%s", simple->len ? "/" : "", *word);
    }
    return g_string_free(simple, FALSE);
}

static void name_clips(const List *list)
{
    const GPtrArray *clips = list->footage->clips;

    /* Later names win: a clip's own name is unique, and a file's stem may not be. */
    for (guint i = clips->len; i > 0; i--)
        g_hash_table_insert(list->by_name,
                            simplify(vs_path_name(((VsClip *)clips->pdata[i - 1])->video->path)),
                            GUINT_TO_POINTER(i));
    for (guint i = 1; i <= clips->len; i++)
        g_hash_table_insert(list->by_name, simplify(((VsClip *)clips->pdata[i - 1])->name),
                            GUINT_TO_POINTER(i));
}

/* The clip, from 1, whose name `words` end in: the longest such name. Or 0. */
static guint find_clip(const List *list, const char *words)
{
    for (; words; words = strchr(words, '/') ? strchr(words, '/') + 1 : NULL)
        if (g_hash_table_contains(list->by_name, words))
            return GPOINTER_TO_UINT(g_hash_table_lookup(list->by_name, words));
    return 0;
}

typedef enum { TAKEN, ABSENT, SENSELESS } Verdict;

static Verdict take_line(const List *list, char *words)
{
    char *slash = strrchr(words, '/'), *last = slash ? slash + 1 : words;
    guint64 number = 0;
    gboolean numbered = g_ascii_string_to_unsigned(last, 10, 0, G_MAXUINT, &number, NULL);
    guint whole = find_clip(list, words), clip = 0;

    if (numbered && slash) {
        *slash = '\0';
        clip = find_clip(list, words);
    } else if (numbered && list->footage->clips->len == 1) {
        clip = 1;
    }
    if (clip) {
        guint frame = (guint)number;

        if (frame >= ((VsClip *)list->footage->clips->pdata[clip - 1])->video->frames)
            return ABSENT;
        g_array_append_val(g_array_index(list->listed, VsListed, clip - 1).numbers, frame);
    } else if (whole) {
        g_array_index(list->listed, VsListed, whole - 1).whole = TRUE;
    } else {
        return (numbered && !slash) || (!numbered && strchr(last, '.')) ? SENSELESS : ABSENT;
    }
    return TAKEN;
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

static void put_in_order(GArray *numbers)
{
    guint *all = (guint *)numbers->data, kept = 0;

    g_array_sort(numbers, compare_numbers);
    for (guint i = 0; i < numbers->len; i++)
        if (kept == 0 || all[i] != all[kept - 1])
            all[kept++] = all[i];
    g_array_set_size(numbers, kept);
}

static void clear_listed(gpointer listed)
{
    g_array_unref(((VsListed *)listed)->numbers);
}

static gboolean take_lines(const List *list, GStrv lines, const char *path, GPtrArray *problems,
                           GError **error)
{
    guint absent = 0, first_absent = 0;

    for (guint i = 0; lines[i]; i++) {
        g_autofree char *words = simplify(lines[i]);

        if (!*words || *words == '#')
            continue;

        Verdict verdict = strlen(words) > LONGEST_LINE ? SENSELESS : take_line(list, words);
        gboolean heading = i == 0 && !strpbrk(lines[i], "0123456789");

        if (verdict == SENSELESS && !heading)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s: Line %u does not name a video and a frame, as “video01_000125” "
                             "does"),
                           vs_file_label(path), i + 1);
        if (verdict == ABSENT && !heading && absent++ == 0)
            first_absent = i + 1;
    }
    if (absent > 0)
        vs_video_problems_add(
            problems, VS_PROBLEM_UNSUPPORTED, path,
            g_dngettext(GETTEXT_PACKAGE,
                        "%u line names a video or frame that is not there: line %u",
                        "%u lines name videos or frames that are not there, first line %u", absent),
            absent, first_absent);
    return TRUE;
}

GArray *vs_listed_read(const char *path, const VsFootage *footage, GPtrArray *problems,
                       GError **error)
{
    g_autofree char *text = vs_text_file_read(path, LARGEST_FILE, error);

    if (!text)
        return NULL;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(VsListed));
    List list = {footage, by_name, listed};

    g_array_set_clear_func(listed, clear_listed);
    for (guint i = 0; i < footage->clips->len; i++)
        g_array_append_vals(listed, &(VsListed){FALSE, g_array_new(FALSE, FALSE, sizeof(guint))},
                            1);
    name_clips(&list);
    if (!take_lines(&list, lines, path, problems, error))
        return NULL;
    for (guint i = 0; i < listed->len; i++)
        put_in_order(g_array_index(listed, VsListed, i).numbers);
    return g_steal_pointer(&listed);
}
