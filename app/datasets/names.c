#include "app/datasets/names.h"

#include "app/datasets/paths.h"
#include "engine/media/video.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Leaves room for a number and an extension in a file name's 255 bytes. */
enum { LONGEST_NAME = 240 };

static const char *const *const mask_words =
    WORDS("mask", "masks", "label", "labels", "gt", "segmentation");
static const char *const *const more_mask_words =
    WORDS("semseg", "seg", "segs", "segmentations", "annotation", "annotations", "ann", "anno",
          "lbl", "lbls", "gts", "groundtruth", "ground", "truth", "map", "maps", "dir");
static const char *const *const frame_words =
    WORDS("images", "image", "imgs", "img", "img_dir", "frames", "rgb");

static gboolean is_among(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (g_ascii_strcasecmp(word, *words) == 0)
            return TRUE;
    return FALSE;
}

static char *first_word(const char *name)
{
    gsize length = 0;

    while (g_ascii_isalpha(name[length]))
        length++;
    return g_strndup(name, length);
}

static const char *last_word(const char *name)
{
    const char *start = name + strlen(name);

    while (start > name && g_ascii_isalpha(start[-1]))
        start--;
    return start;
}

static const char *extension(const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot ? dot + 1 : "";
}

static VsContent word_content(const char *word)
{
    if (is_among(word, mask_words))
        return VS_CONTENT_MASKS;
    if (is_among(word, WORDS("depth", "depths")))
        return VS_CONTENT_DEPTH;
    return is_among(word, WORDS("normals", "flow", "occlusion", "disparity")) ? VS_CONTENT_GEOMETRY
                                                                              : VS_CONTENT_UNKNOWN;
}

VsContent vs_folder_content(const char *name)
{
    if (is_among(name, frame_words))
        return VS_CONTENT_FRAMES;
    if (is_among(name,
                 WORDS("semseg", "seg", "segmentations", "annotations", "ann_dir", "semantic_maps",
                       "ground_truth", "groundtruth", "ground truth", "SegmentationClass")))
        return VS_CONTENT_MASKS;
    if (is_among(name, WORDS("depth_maps", "depthmaps")))
        return VS_CONTENT_DEPTH;
    return word_content(last_word(name));
}

char *vs_folder_title(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    gboolean tells = vs_folder_content(vs_path_name(folder)) == VS_CONTENT_UNKNOWN;

    return g_utf8_make_valid(vs_path_name(tells ? folder : parent), -1);
}

char *vs_folder_find_file(const char *folder, const char *name)
{
    g_autofree char *inside = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(folder);
    VsSplit split;

    if (g_file_test(inside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&inside);
    if (vs_folder_content(vs_path_name(folder)) != VS_CONTENT_UNKNOWN ||
        (vs_folder_split(vs_path_name(folder), &split) &&
         vs_folder_content(vs_path_name(parent)) != VS_CONTENT_UNKNOWN))
        return vs_folder_find_file(parent, name);
    return NULL;
}

VsContent vs_stem_content(const char *stem)
{
    g_autofree char *first = first_word(stem);
    VsContent content = word_content(last_word(stem));

    /* Not for folders, since Endoscapes keeps its frames in train_seg. */
    if (is_among(last_word(stem), WORDS("seg", "semseg", "segmask", "lbl", "annotation")))
        return VS_CONTENT_MASKS;
    return content != VS_CONTENT_UNKNOWN ? content : word_content(first);
}

char *vs_stem_subject(const char *stem, gboolean *by_product)
{
    const char *word = last_word(stem);

    *by_product = is_among(word, WORDS("normal", "overlay", "preview", "vis", "viz"));

    gboolean says_frame = is_among(word, frame_words) || is_among(word, WORDS("color", "colour"));
    g_autofree char *subject =
        g_strndup(stem, *by_product || says_frame ? (gsize)(word - stem) : strlen(stem));

    return vs_name_key(subject);
}

gboolean vs_word_is_role(const char *word)
{
    return word_content(word) != VS_CONTENT_UNKNOWN || is_among(word, more_mask_words) ||
           is_among(word, frame_words) || is_among(word, WORDS("frame", "png", "jpg", "jpeg"));
}

int vs_word_merit(const char *word)
{
    if (is_among(word, WORDS("watershed", "semantic", "semseg", "class", "classes", "index",
                             "indexed", "id", "ids", "labelids", "segmentationclass")))
        return 1;
    if (is_among(word, WORDS("color", "colour", "colored", "coloured", "rgb")))
        return -1;
    if (is_among(word, WORDS("instance", "instances", "inst", "instanceids", "insseg", "object",
                             "objects", "segmentationobject", "overlay", "overlays", "preview",
                             "vis", "viz", "visualization", "edge", "edges", "boundary", "scribble",
                             "scribbles", "pred", "prediction", "predictions")))
        return -3;
    return 0;
}

static gboolean is_letter(char byte)
{
    return g_ascii_isalpha(byte) || (guchar)byte >= 0x80;
}

char *vs_name_key(const char *name)
{
    gboolean wide = !g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL);
    g_autofree char *composed = wide ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : NULL;
    g_autofree char *lower = wide ? g_utf8_casefold(composed, -1) : g_ascii_strdown(name, -1);
    GString *key = g_string_sized_new(strlen(lower) + 8);

    for (const char *start = lower, *end; *start; start = end) {
        while (*start == '0' && g_ascii_isdigit(start[1]))
            start++;
        end = start + 1;
        if (!g_ascii_isdigit(*start) && !is_letter(*start))
            continue;
        while (is_letter(*start) ? is_letter(*end) : g_ascii_isdigit(*end))
            end++;
        if (key->len)
            g_string_append_c(key, ' ');
        g_string_append_len(key, start, end - start);
    }
    return g_string_free_and_steal(key);
}

GStrv vs_name_words(const char *name)
{
    g_autofree char *key = vs_name_key(name);

    return g_strsplit(key, " ", -1);
}

/* The words of a folder's name that say neither what it holds nor a number. */
static char *series_of(const char *name, char **numbers)
{
    g_auto(GStrv) words = vs_name_words(name);
    GString *letters = g_string_new(NULL), *digits = g_string_new(NULL);

    for (char **word = words; *word; word++)
        if (!vs_word_is_role(*word))
            g_string_append_printf(g_ascii_isdigit(**word) ? digits : letters, "%s ", *word);
    *numbers = g_string_free_and_steal(digits);
    return g_string_free_and_steal(letters);
}

/* 1 if two folders' names are of one video or split, -1 if of two, and 0 if they do not say. */
static int compare_folders(const char *first, const char *second)
{
    g_autofree char *own = NULL, *other = NULL;
    g_autofree char *series = series_of(first, &own), *other_series = series_of(second, &other);
    VsSplit split, other_split;

    if (vs_folder_split(first, &split) && vs_folder_split(second, &other_split))
        return split == other_split ? 1 : -1;
    if (!*own || !*other || !g_str_equal(series, other_series))
        return 0;
    return g_str_equal(own, other) ? 1 : -1;
}

/* Whether one of `folders` has a rival among `others`, and no like. */
static gboolean has_rival(GStrv folders, GStrv others)
{
    for (char **folder = folders; *folder; folder++) {
        int lowest = 0, highest = 0;

        for (char **other = others; *other; other++) {
            int order = compare_folders(*folder, *other);

            lowest = MIN(lowest, order);
            highest = MAX(highest, order);
        }
        if (lowest < 0 && highest == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean vs_ways_conflict(const char *first, const char *second)
{
    g_auto(GStrv) a = g_strsplit(first, "/", -1);
    g_auto(GStrv) b = g_strsplit(second, "/", -1);

    return has_rival(a, b) && has_rival(b, a);
}

gboolean vs_stems_conflict(const char *first, const char *second)
{
    const char *const *const rivals[] = {WORDS("left", "right"), WORDS("train", "val", "test")};
    g_auto(GStrv) own = vs_name_words(first);
    g_auto(GStrv) other = vs_name_words(second);

    for (gsize i = 0; i < G_N_ELEMENTS(rivals); i++) {
        gboolean only_own = FALSE, only_other = FALSE;

        for (const char *const *word = rivals[i]; *word; word++) {
            gboolean in_own = is_among(*word, (const char *const *)own);
            gboolean in_other = is_among(*word, (const char *const *)other);

            only_own |= in_own && !in_other;
            only_other |= in_other && !in_own;
        }
        if (only_own && only_other)
            return TRUE;
    }
    return FALSE;
}

gboolean vs_name_has_extension(const char *name, const char *wanted)
{
    return g_ascii_strcasecmp(extension(name), wanted) == 0;
}

gboolean vs_name_is_litter(const char *name)
{
    return name[0] == '.' || g_str_has_suffix(name, "~") ||
           is_among(name, WORDS("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information",
                                "lost+found", "Thumbs.db", "ehthumbs.db", "desktop.ini"));
}

gboolean vs_name_is_picture(const char *name)
{
    return is_among(extension(name), WORDS("png", "jpg", "jpeg", "jpe", "jfif", "tif", "tiff"));
}

gboolean vs_name_is_document(const char *name)
{
    return is_among(extension(name), WORDS("json", "txt", "csv", "yaml", "yml", "xml", "xlsx"));
}

gboolean vs_name_is_other_media(const char *name)
{
    return vs_name_is_video(name) ||
           is_among(extension(name), WORDS("avif", "bmp", "dcm", "exr", "gif", "heic", "jp2", "jxl",
                                           "pgm", "ppm", "tga", "webp"));
}

gboolean vs_folder_split(const char *name, VsSplit *split)
{
    const char *const *const words[VS_SPLIT_COUNT] = {
        WORDS("train", "training", "trainA", "trainB"),
        WORDS("val", "valid", "validation", "valA", "valB"),
        WORDS("test", "testing", "testA", "testB"),
    };
    g_autofree char *first = first_word(name);

    for (VsSplit known = 0; known < VS_SPLIT_COUNT; known++) {
        if (is_among(first, words[known]) || is_among(last_word(name), words[known])) {
            *split = known;
            return TRUE;
        }
    }
    return FALSE;
}

char *vs_stem_video(const char *stem)
{
    g_autoptr(GMatchInfo) match = NULL;
    static GRegex *pattern;

    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("^([a-z_-]*[0-9]+)[_-](?:frame[_-]?)?[0-9]+$",
                                                G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
    return g_regex_match(pattern, stem, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

GHashTable *vs_name_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

gboolean vs_name_set_has(GHashTable *set, const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);

    return g_hash_table_contains(set, folded);
}

char *vs_name_set_claim(GHashTable *set, const char *wanted)
{
    g_autofree char *safe = g_utf8_make_valid(wanted, -1);

    for (char *next = safe; *next; next++)
        if (*next == '/' || *next == '\\' || g_ascii_iscntrl(*next) || *safe == '.')
            *next = '_';
    while (strlen(safe) > LONGEST_NAME)
        *g_utf8_prev_char(safe + strlen(safe)) = '\0';

    /* Each name remembers the last number that was put behind it, so that none is tried twice. */
    char *folded = g_utf8_casefold(safe, -1), *name = g_strdup(safe);
    int number = MAX(GPOINTER_TO_INT(g_hash_table_lookup(set, folded)), 1);

    while (vs_name_set_has(set, name)) {
        g_free(name);
        name = g_strdup_printf("%s-%d", safe, ++number);
    }
    if (number > 1)
        g_hash_table_insert(set, g_utf8_casefold(name, -1), NULL);
    g_hash_table_insert(set, folded, GINT_TO_POINTER(number));
    return name;
}
