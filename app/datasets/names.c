#include "app/datasets/names.h"

#include "app/datasets/paths.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Leaves room for a number and an extension in a file name's 255 bytes. */
enum { LONGEST_NAME = 240 };

static const char *const *const mask_words =
    WORDS("mask", "masks", "label", "labels", "gt", "segmentation");
static const char *const *const geometry_words =
    WORDS("depth", "depths", "normals", "flow", "occlusion");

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
    return is_among(word, geometry_words) ? VS_CONTENT_GEOMETRY : VS_CONTENT_UNKNOWN;
}

VsContent vs_folder_content(const char *name)
{
    if (is_among(name, WORDS("images", "image", "imgs", "img", "img_dir", "frames", "rgb")))
        return VS_CONTENT_FRAMES;
    if (is_among(name, WORDS("semseg", "seg", "segmentations", "annotations", "ann_dir",
                             "semantic_maps", "ground_truth")))
        return VS_CONTENT_MASKS;
    return word_content(last_word(name));
}

char *vs_folder_title(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    gboolean tells = vs_folder_content(vs_path_name(folder)) == VS_CONTENT_UNKNOWN;

    return g_utf8_make_valid(vs_path_name(tells ? folder : parent), -1);
}

VsContent vs_stem_content(const char *stem)
{
    g_autofree char *first = first_word(stem);
    VsContent content = word_content(last_word(stem));

    return content != VS_CONTENT_UNKNOWN ? content : word_content(first);
}

char *vs_stem_of_frame(const char *mask_stem)
{
    const char *last = last_word(mask_stem);
    gboolean marked =
        is_among(last, mask_words) || is_among(last, WORDS("seg")) || vs_name_is_picture(mask_stem);

    if (marked && last > mask_stem + 1 && strchr("_-. ", last[-1]))
        return g_strndup(mask_stem, last - 1 - mask_stem);
    return g_strdup(mask_stem);
}

gboolean vs_name_is_litter(const char *name)
{
    return name[0] == '.' || g_str_has_suffix(name, "~") ||
           is_among(name, WORDS("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information",
                                "lost+found"));
}

gboolean vs_name_is_picture(const char *name)
{
    return is_among(extension(name), WORDS("png", "jpg", "jpeg", "jpe", "jfif"));
}

gboolean vs_name_is_other_media(const char *name)
{
    return is_among(extension(name), WORDS("avi", "avif", "bmp", "dcm", "exr", "gif", "heic", "jp2",
                                           "jxl", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "pgm",
                                           "ppm", "tga", "tif", "tiff", "webm", "webp", "wmv"));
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

    char *name = g_strdup(safe);

    for (int number = 2; vs_name_set_has(set, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", safe, number);
    }
    g_hash_table_add(set, g_utf8_casefold(name, -1));
    return name;
}
