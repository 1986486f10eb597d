#include "app/datasets/pairing.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"

enum { MOST_ADDED_WORDS = 5, MOST_WORDS_BESIDE_NUMBERS = 3 };

#define SEVERAL GUINT_TO_POINTER(G_MAXUINT)

/* Rules for names and for places, from strict to loose. Each folder of partners is paired by the
 * strictest that fits any of them, so that a loose one never mends a gap with the wrong file. */
typedef enum { WHOLE_NAME, CORE_NAME, NUMBERS_ONLY, OWN_FOLDER, NAME_RULES } NameRule;
typedef enum { NUMBERED_PLACE, SHARED_PLACE, ANY_PLACE, PLACE_RULES } PlaceRule;

typedef struct {
    char *path;
    guint first, end; /* its files */
    char *places[PLACE_RULES], *words[PLACE_RULES];
    gboolean paired;
} Folder;

typedef struct {
    const GPtrArray *paths;
    GArray *folders;
    GHashTable *names; /* the keys of all folders on the way to them */
} Side;

typedef struct {
    Side frames, partners;
    GArray *pairs;
    NameRule name_rule;
    PlaceRule place_rule;
    GHashTable *index; /* a frame's index plus 1, or SEVERAL */
    GStringChunk *keys;
    const char *root, *named;
} Pairing;

static void clear_folder(gpointer data)
{
    Folder *folder = data;

    g_free(folder->path);
    for (int i = 0; i < PLACE_RULES; i++) {
        g_free(folder->places[i]);
        g_free(folder->words[i]);
    }
}

static void clear_pair(gpointer data)
{
    g_free(((VsPair *)data)->folder_words);
    g_free(((VsPair *)data)->stem_words);
}

static gboolean is_number(const char *word)
{
    return g_ascii_isdigit(*word);
}

static gboolean is_telling(const char *word)
{
    return !vs_word_is_role(word);
}

static gboolean is_not_number(const char *word)
{
    return !is_number(word);
}

static void add_word(GString *text, const char *word)
{
    g_string_append(g_string_append(text, text->len && *word ? " " : ""), word);
}

/* Those of the words from `first` to `end` that are `wanted`, or all for NULL. */
static char *join(GStrv words, int first, int end, gboolean (*wanted)(const char *))
{
    GString *text = g_string_new(NULL);

    for (int i = first; i < end && words[i]; i++)
        if (!wanted || wanted(words[i]))
            add_word(text, words[i]);
    return g_string_free_and_steal(text);
}

static char *pick(const char *name, gboolean (*wanted)(const char *))
{
    g_auto(GStrv) words = vs_name_words(name);

    return join(words, 0, G_MAXINT, wanted);
}

static GStrv way_to(const Folder *folder, const char *root)
{
    g_autofree char *way = vs_path_relative(folder->path, root);

    return g_strsplit(way, "/", -1);
}

static void list_folders(Side *side, const GPtrArray *paths, char *root)
{
    Folder *last = NULL;

    *side = (Side){paths, g_array_new(FALSE, TRUE, sizeof(Folder)),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(side->folders, clear_folder);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_path_get_dirname(paths->pdata[i]);

        if (!last || !g_str_equal(path, last->path)) {
            vs_path_widen(root, path);
            g_array_set_size(side->folders, side->folders->len + 1);
            last = &g_array_index(side->folders, Folder, side->folders->len - 1);
            *last = (Folder){.path = g_steal_pointer(&path), .first = i};
        }
        last->end = i + 1;
    }
}

static void collect_names(const Side *side, const char *root)
{
    for (guint i = 0; i < side->folders->len; i++) {
        g_auto(GStrv) way = way_to(&g_array_index(side->folders, Folder, i), root);

        for (char **name = way; *name; name++)
            g_hash_table_add(side->names, pick(*name, is_telling));
    }
}

static char *parent_on(GStrv way, int depth)
{
    return join(way, 0, depth, NULL);
}

/* The folders in which some subfolder has a namesake on the other side. All their subfolders then
 * tell videos apart, also one whose counterpart is missing. */
static GHashTable *find_parents_of_videos(const Side *side, const Side *other, const char *root)
{
    GHashTable *parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < side->folders->len; i++) {
        g_auto(GStrv) way = way_to(&g_array_index(side->folders, Folder, i), root);

        for (int depth = 0; way[depth]; depth++) {
            g_autofree char *key = pick(way[depth], is_telling);

            if (*key && g_hash_table_contains(other->names, key))
                g_hash_table_add(parents, parent_on(way, depth));
        }
    }
    return parents;
}

static void find_place(Folder *folder, PlaceRule rule, GStrv way, GHashTable *parents)
{
    GString *place = g_string_new("/"), *words = g_string_new(NULL);

    for (int depth = 0; way[depth]; depth++) {
        g_autofree char *parent = parent_on(way, depth);
        g_autofree char *kept = NULL, *rest = NULL;

        if (g_hash_table_contains(parents, parent)) {
            kept = pick(way[depth], is_telling);
            rest = pick(way[depth], vs_word_is_role);
        } else if (rule == NUMBERED_PLACE) {
            kept = pick(way[depth], is_number);
            rest = pick(way[depth], is_not_number);
        } else {
            rest = pick(way[depth], NULL);
        }
        if (kept && *kept)
            g_string_append_printf(place, "%s/", kept);
        add_word(words, rest);
    }
    folder->places[rule] = g_string_free_and_steal(place);
    folder->words[rule] = g_string_free_and_steal(words);
}

static void find_places(const Side *side, const Side *other, const char *root)
{
    g_autoptr(GHashTable) parents = find_parents_of_videos(side, other, root);
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < side->folders->len; i++) {
        Folder *folder = &g_array_index(side->folders, Folder, i);
        g_auto(GStrv) way = way_to(folder, root);

        for (PlaceRule rule = 0; rule < PLACE_RULES; rule++)
            find_place(folder, rule, way, rule == ANY_PLACE ? none : parents);
    }
}

static GStrv words_of(const char *path)
{
    g_autofree char *stem = vs_path_stem(path);

    return vs_name_words(stem);
}

/* How many words all the frames of a folder begin and end with. Numbers count only behind a word at
 * the end, as in _leftImg8bit. */
static void find_affixes(const Side *side, const Folder *folder, int *leading, int *trailing)
{
    g_auto(GStrv) model = words_of(side->paths->pdata[folder->first]);
    int length = (int)g_strv_length(model);

    *leading = *trailing = length;
    for (guint i = folder->first; i < folder->end; i++) {
        g_auto(GStrv) words = words_of(side->paths->pdata[i]);
        int count = (int)g_strv_length(words), front = 0, back = 0;

        while (front < MIN(*leading, count - 1) && !is_number(words[front]) &&
               g_str_equal(words[front], model[front]))
            front++;
        while (back < MIN(*trailing, count - 1 - front) &&
               g_str_equal(words[count - 1 - back], model[length - 1 - back]))
            back++;
        *leading = front;
        *trailing = back;
    }
    while (*trailing > 0 && is_number(model[length - *trailing]))
        --*trailing;
}

/* NULL for a name that is mostly letters, such as a hash, whose digits mean nothing. */
static char *numbers_of(GStrv words)
{
    int others = 0, numbers = 0;

    for (char **word = words; *word; word++)
        *(is_number(*word) ? &numbers : &others) += 1;
    return numbers > 0 && others <= MOST_WORDS_BESIDE_NUMBERS ? join(words, 0, G_MAXINT, is_number)
                                                              : NULL;
}

/* Such as 7.jpg and 7.png, which share their partners. */
static gboolean is_twin_of_previous(const GPtrArray *paths, guint index)
{
    const char *path = paths->pdata[index], *dot = strrchr(vs_path_name(path), '.');
    const char *previous = index > 0 ? paths->pdata[index - 1] : "";

    return dot && strncmp(path, previous, dot + 1 - path) == 0 &&
           !strpbrk(previous + (dot + 1 - path), "./");
}

static void enter(const Pairing *pairing, const Folder *folder, const char *mark, const char *name,
                  guint frame)
{
    if (!name || !*name)
        return;

    g_autofree char *key = g_strconcat(folder->places[pairing->place_rule], mark, name, NULL);

    g_hash_table_insert(pairing->index, g_string_chunk_insert(pairing->keys, key),
                        g_hash_table_contains(pairing->index, key) ? SEVERAL
                                                                   : GUINT_TO_POINTER(frame + 1));
}

/* As in case1/raw.png and case2/raw.png, where the folder is the frame's name. */
static gboolean is_named_by_folder(const GPtrArray *paths, const Folder *folder)
{
    const char *name = vs_path_name(paths->pdata[folder->first]);
    g_autofree char *stem = vs_path_stem(paths->pdata[folder->first]);

    return folder->end == folder->first + 1 && !strpbrk(stem, "0123456789") &&
           (vs_folder_content(stem) == VS_CONTENT_FRAMES ||
            (folder->first > 0 &&
             g_str_equal(name, vs_path_name(paths->pdata[folder->first - 1]))) ||
            (folder->end < paths->len &&
             g_str_equal(name, vs_path_name(paths->pdata[folder->end]))));
}

static void index_frames(const Pairing *pairing, const Folder *folder)
{
    const GPtrArray *paths = pairing->frames.paths;
    int leading = 0, trailing = 0;

    if (pairing->name_rule == OWN_FOLDER) {
        if (is_named_by_folder(paths, folder))
            enter(pairing, folder, "", folder->path, folder->first);
        return;
    }
    if (pairing->name_rule == CORE_NAME)
        find_affixes(&pairing->frames, folder, &leading, &trailing);
    for (guint i = folder->first; i < folder->end; i++) {
        g_autofree char *stem = vs_path_stem(paths->pdata[i]);
        g_auto(GStrv) words = vs_name_words(stem);
        g_autofree char *name =
            pairing->name_rule == NUMBERS_ONLY
                ? numbers_of(words)
                : join(words, leading, (int)g_strv_length(words) - trailing, NULL);

        if (is_twin_of_previous(paths, i))
            continue;
        if (pairing->name_rule == WHOLE_NAME)
            enter(pairing, folder, "=", stem, i);
        enter(pairing, folder, "", name, i);
    }
}

static gpointer look_up(const Pairing *pairing, const Folder *folder, const char *mark,
                        const char *name)
{
    g_autofree char *key = g_strconcat(folder->places[pairing->place_rule], mark, name, NULL);

    return name ? g_hash_table_lookup(pairing->index, key) : NULL;
}

/* Tries the partner's name with ever more words taken off its ends. */
static gpointer look_up_within(const Pairing *pairing, const Folder *folder, GStrv words,
                               char **added)
{
    int count = (int)g_strv_length(words);

    for (int dropped = 0; dropped < count && dropped <= MOST_ADDED_WORDS; dropped++) {
        for (int front = 0; front <= dropped && (!front || !is_number(words[front - 1])); front++) {
            int end = count - (dropped - front);
            g_autofree char *name = join(words, front, end, NULL);
            gpointer found =
                end < count && is_number(words[end]) ? NULL : look_up(pairing, folder, "", name);

            if (found) {
                g_autofree char *before = join(words, 0, front, NULL);
                g_autofree char *after = join(words + end, 0, G_MAXINT, NULL);

                *added = g_strstrip(g_strjoin(" ", before, after, NULL));
                return found;
            }
        }
    }
    return NULL;
}

static gpointer find_frame(const Pairing *pairing, const Folder *folder, const char *path,
                           char **added)
{
    g_autofree char *stem = vs_path_stem(path);
    gpointer exact = look_up(pairing, folder, "=", stem);

    if (exact) {
        *added = g_strdup("");
        return exact;
    }

    g_auto(GStrv) words = vs_name_words(stem);

    if (pairing->name_rule == OWN_FOLDER) {
        *added = vs_name_key(stem);
        return look_up(pairing, folder, "", folder->path);
    }
    if (pairing->name_rule != NUMBERS_ONLY)
        return look_up_within(pairing, folder, words, added);

    g_autofree char *numbers = numbers_of(words);

    *added = join(words, 0, G_MAXINT, is_not_number);
    return look_up(pairing, folder, "", numbers);
}

static int compare_with_files(gconstpointer index, gconstpointer folder)
{
    guint file = *(const guint *)index;

    return (file >= ((const Folder *)folder)->end) - (file < ((const Folder *)folder)->first);
}

/* A unique name is enough, unless the two lie in different videos. */
static gboolean may_pair(const Pairing *pairing, const Folder *folder, const Folder *home)
{
    const char *own = folder->places[SHARED_PLACE], *other = home->places[SHARED_PLACE];
    gboolean is_named = pairing->named && vs_path_is_within(folder->path, pairing->named);
    g_autofree char *way =
        vs_path_relative(folder->path, is_named ? pairing->named : pairing->root);
    g_autofree char *way_home = vs_path_relative(home->path, pairing->root);

    return (pairing->place_rule != ANY_PLACE || strstr(own, other) || strstr(other, own)) &&
           !vs_ways_conflict(way, way_home);
}

static void pair_folder(const Pairing *pairing, Folder *folder)
{
    const GPtrArray *frames = pairing->frames.paths;
    const GArray *homes = pairing->frames.folders;
    const Folder *home = NULL;
    gboolean allowed = FALSE;

    for (guint i = folder->first; i < folder->end; i++) {
        const char *path = pairing->partners.paths->pdata[i];
        g_autofree char *added = NULL;
        gpointer found = find_frame(pairing, folder, path, &added);
        guint frame = GPOINTER_TO_UINT(found) - 1;

        if (!found || found == SEVERAL)
            continue;
        if (!home || compare_with_files(&frame, home) != 0) {
            home = bsearch(&frame, homes->data, homes->len, sizeof(Folder), compare_with_files);
            allowed = may_pair(pairing, folder, home);
        }
        if (!allowed || (pairing->name_rule != WHOLE_NAME &&
                         vs_stems_conflict(vs_path_name(path), vs_path_name(frames->pdata[frame]))))
            continue;
        folder->paired = TRUE;
        do {
            VsPair pair = {frame, i, g_strdup(folder->words[pairing->place_rule]), g_strdup(added)};

            g_array_append_val(pairing->pairs, pair);
            frame++;
        } while (frame < frames->len && is_twin_of_previous(frames, frame));
    }
}

static void apply_rules(Pairing *pairing)
{
    for (guint i = 0; i < pairing->partners.folders->len; i++) {
        Folder *folder = &g_array_index(pairing->partners.folders, Folder, i);
        gboolean needs_index = !folder->paired && g_hash_table_size(pairing->index) == 0;

        for (guint j = 0; needs_index && j < pairing->frames.folders->len; j++)
            index_frames(pairing, &g_array_index(pairing->frames.folders, Folder, j));
        if (needs_index && g_hash_table_size(pairing->index) == 0)
            return;
        if (!folder->paired)
            pair_folder(pairing, folder);
    }
    g_hash_table_remove_all(pairing->index);
    g_string_chunk_clear(pairing->keys);
}

static int compare_pairs(gconstpointer first, gconstpointer second)
{
    guint a = ((const VsPair *)first)->frame, b = ((const VsPair *)second)->frame;

    return (a > b) - (a < b);
}

static void clear_side(Side *side)
{
    g_array_unref(side->folders);
    g_hash_table_unref(side->names);
}

GArray *vs_pair(const GPtrArray *frames, const GPtrArray *partners, const char *named)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(VsPair));

    g_array_set_clear_func(pairs, clear_pair);
    if (frames->len == 0 || partners->len == 0)
        return pairs;

    g_autofree char *root = g_path_get_dirname(frames->pdata[0]);
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) keys = g_string_chunk_new(1 << 16);
    Pairing pairing = {.pairs = pairs, .index = index, .keys = keys, .root = root, .named = named};

    list_folders(&pairing.frames, frames, root);
    list_folders(&pairing.partners, partners, root);
    collect_names(&pairing.frames, root);
    collect_names(&pairing.partners, root);
    find_places(&pairing.frames, &pairing.partners, root);
    find_places(&pairing.partners, &pairing.frames, root);
    for (pairing.name_rule = 0; pairing.name_rule < NAME_RULES; pairing.name_rule++)
        for (pairing.place_rule = 0; pairing.place_rule < PLACE_RULES; pairing.place_rule++)
            apply_rules(&pairing);
    clear_side(&pairing.frames);
    clear_side(&pairing.partners);
    g_array_sort(pairs, compare_pairs);
    return pairs;
}
