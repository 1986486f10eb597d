#include "app/datasets/mask-sets.h"

#include "app/datasets/class-files.h"
#include "app/datasets/label.h"
#include "app/datasets/look.h"
#include "app/datasets/names.h"
#include "app/datasets/pairing.h"
#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { MOST_SETS = 256, FRAMES_COMPARED = 8, SHORTEST_SHIFTED = 3 };

/* Masks that differ from their frames in the same words. */
typedef struct {
    char *name;
    GStrv words;
    gboolean in_stem; /* some of the words are in the files' own names */
    GPtrArray *paths;
    int merit;
    VsPictureLook look;
    gboolean rival, lost;
    char *class_name; /* if there is a file per class */
} Set;

typedef struct {
    VsSurvey *survey;
    GPtrArray *masks, *sets;
    GArray *pairs;
    GPtrArray *set_of_pair;
} Choice;

static void free_set(gpointer data)
{
    Set *set = data;

    g_free(set->name);
    g_strfreev(set->words);
    g_ptr_array_unref(set->paths);
    g_free(set->class_name);
    g_free(set);
}

static guint frame_of(const Choice *choice, guint pair)
{
    return g_array_index(choice->pairs, VsPair, pair).frame;
}

static const char *mask_of(const Choice *choice, guint pair)
{
    return choice->masks->pdata[g_array_index(choice->pairs, VsPair, pair).partner];
}

/* The pair after the last that has the frame of `first`. */
static guint end_of_frame(const Choice *choice, guint first)
{
    guint end = first;

    while (end < choice->pairs->len && frame_of(choice, end) == frame_of(choice, first))
        end++;
    return end;
}

static void find_sets(const Choice *choice)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < choice->pairs->len; i++) {
        const VsPair *pair = &g_array_index(choice->pairs, VsPair, i);
        g_autofree char *name = g_strjoin("/", pair->folder_words, pair->stem_words, NULL);
        Set *set = g_hash_table_lookup(by_name, name);

        if (!set) {
            set = g_new(Set, 1);
            *set = (Set){.name = g_strdup(name),
                         .words = vs_name_words(name),
                         .in_stem = *pair->stem_words != '\0',
                         .paths = g_ptr_array_new()};
            for (char **word = set->words; *word; word++)
                set->merit += vs_word_merit(*word);
            g_ptr_array_add(choice->sets, set);
            g_hash_table_insert(by_name, set->name, set);
        }
        g_ptr_array_add(set->paths, (gpointer)mask_of(choice, i));
        g_ptr_array_add(choice->set_of_pair, set);

        Set *before = i > 0 ? choice->set_of_pair->pdata[i - 1] : set;

        if (before != set && frame_of(choice, i - 1) == pair->frame)
            before->rival = set->rival = TRUE;
    }
    for (guint i = 0; i < MIN(choice->sets->len, MOST_SETS); i++) {
        Set *set = choice->sets->pdata[i];

        set->look = vs_pictures_look(set->paths);
    }
}

/* Over the first few frames that have masks of both sets. */
typedef struct {
    guint64 both, fewer, different;
} Overlap;

static void add_overlap(const char *first, const char *second, Overlap *overlap)
{
    g_autoptr(VsMask) a = vs_mask_read(first, NULL, NULL);
    g_autoptr(VsMask) b = vs_mask_read(second, NULL, NULL);
    guint64 in_a = 0, in_b = 0;

    if (!a || !b || a->width != b->width || a->height != b->height) {
        overlap->different++;
        return;
    }
    for (gsize i = 0; i < (gsize)a->width * a->height; i++) {
        in_a += a->values[i] != 0;
        in_b += b->values[i] != 0;
        overlap->both += a->values[i] && b->values[i];
        overlap->different += a->values[i] != b->values[i];
    }
    overlap->fewer += MIN(in_a, in_b);
}

/* With NULL for both, compares each of a frame's masks of a class with the next. */
static Overlap compare_masks(const Choice *choice, const Set *first, const Set *second)
{
    Overlap overlap = {0};
    guint frames = 0;

    for (guint start = 0, end; start < choice->pairs->len && frames < FRAMES_COMPARED;
         start = end) {
        const char *previous = NULL;
        gboolean compared = FALSE;

        end = end_of_frame(choice, start);
        for (guint i = start; i < end; i++) {
            const Set *set = choice->set_of_pair->pdata[i];

            if (first ? set != first && set != second : !set->class_name)
                continue;
            if (previous)
                add_overlap(previous, mask_of(choice, i), &overlap);
            compared |= previous != NULL;
            previous = mask_of(choice, i);
        }
        frames += compared;
    }
    return overlap;
}

static gboolean has_word(const Set *set, const char *word)
{
    return g_strv_contains((const char *const *)set->words, word);
}

/* NULL unless what sets it apart could be a class, which "a", "v2" and "annotator 1" are not. */
static char *find_class_name(const Set *set, const GPtrArray *sets)
{
    g_autoptr(GString) name = g_string_new(NULL);
    gboolean telling = FALSE;
    VsSplit split;

    for (char **word = set->words; *word; word++) {
        guint having = 0;

        for (guint i = 0; i < sets->len; i++)
            having += has_word(sets->pdata[i], *word);
        if (vs_word_is_role(*word) || vs_folder_split(*word, &split) ||
            (having == sets->len && !g_str_equal(*word, "class")))
            continue;
        telling |= strlen(*word) > 2 && !g_ascii_isdigit(**word);
        g_string_append(g_string_append(name, name->len ? " " : ""), *word);
    }
    return telling && set->merit >= 0 ? g_utf8_make_valid(name->str, -1) : NULL;
}

/* Binary sets with names of their own that mark different pixels. Two people's masks of one thing
 * mark much the same. */
static gboolean is_file_per_class(const Choice *choice)
{
    guint classes = 0;

    for (guint i = 0; choice->sets->len <= MOST_SETS && i < choice->sets->len; i++) {
        Set *set = choice->sets->pdata[i];

        if (set->look > VS_LOOKS_BINARY && set->merit >= 0)
            return FALSE;
        set->class_name = find_class_name(set, choice->sets);
        classes += set->class_name && (set->rival || set->in_stem);
    }
    if (classes < 2)
        return FALSE;

    Overlap overlap = compare_masks(choice, NULL, NULL);

    return overlap.both * 2 <= overlap.fewer;
}

static void take_parts(const Choice *choice)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < choice->sets->len; i++)
        if (((Set *)choice->sets->pdata[i])->class_name)
            g_ptr_array_add(names, ((Set *)choice->sets->pdata[i])->class_name);

    g_autoptr(GHashTable) values = vs_classes_number(choice->survey, names);

    for (guint start = 0, end; start < choice->pairs->len; start = end) {
        g_autoptr(GArray) steps = vs_label_steps_new();
        g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func(g_free);
        const char *first = NULL;

        end = end_of_frame(choice, start);
        for (guint i = start; i < end; i++) {
            const Set *set = choice->set_of_pair->pdata[i];

            if (!set->class_name)
                continue;
            first = first ? first : mask_of(choice, i);

            g_autofree char *folder = g_path_get_dirname(first);
            char *way = vs_path_relative(mask_of(choice, i), folder);
            VsLabelStep step = {GPOINTER_TO_UINT(g_hash_table_lookup(values, set->class_name)),
                                .name = way};

            g_ptr_array_add(ways, way);
            g_array_append_val(steps, step);
        }
        if (first)
            vs_frame_set_label(choice->survey->dataset->frames->pdata[frame_of(choice, start)],
                               first, VS_LABEL_PARTS, 0, (VsSize){0}, steps);
    }
    vs_survey_note(choice->survey, _("Each class has its own file, and is named after it"));
}

static gboolean has_all_words(const Set *set, const Set *other)
{
    for (char **word = other->words; *word; word++)
        if (!has_word(set, *word))
            return FALSE;
    return TRUE;
}

/* Above 0 if `a` is more likely the class masks than `b`. */
static int compare_sets(const Choice *choice, const Set *a, const Set *b)
{
    static const int worth[] = {
        [VS_LOOKS_LEVELS] = 3, [VS_LOOKS_COLORS] = 2, [VS_LOOKS_BINARY] = 1, [VS_LOOKS_PHOTO] = 0};
    int usable = (worth[a->look] > 0) - (worth[b->look] > 0);
    int common = (a->paths->len > 2 * b->paths->len) - (b->paths->len > 2 * a->paths->len);
    /* What was named is meant, rather than what else the name happens to fit. */
    int plain = choice->survey->options.masks ? has_all_words(b, a) - has_all_words(a, b) : 0;

    if (usable || common)
        return usable ? usable : common;
    if (plain && strchr(choice->survey->options.masks, '*'))
        return plain;
    if (a->merit != b->merit)
        return a->merit - b->merit;
    return a->look != b->look ? worth[a->look] - worth[b->look] : plain;
}

/* What all of the set's paths have in common, with '*' for the rest. */
static char *pattern_of(const Set *set)
{
    g_auto(GStrv) parts = g_strsplit(set->paths->pdata[0], "/", -1);
    guint last = g_strv_length(parts) - 1;
    gsize length = strlen(parts[last]), front = length, back = length;
    g_autofree char *name = g_strdup(parts[last]);

    for (guint i = 1; i < set->paths->len; i++) {
        g_auto(GStrv) own = g_strsplit(set->paths->pdata[i], "/", -1);
        const char *other = vs_path_name(set->paths->pdata[i]);
        gsize size = strlen(other), same = 0;

        for (guint j = 0; j < last && own[j]; j++)
            if (!g_str_equal(own[j], parts[j]))
                g_set_str(&parts[j], "*");
        while (same < front && other[same] == name[same])
            same++;
        front = same;
        for (same = 0; same < MIN(back, size) && other[size - 1 - same] == name[length - 1 - same];)
            same++;
        back = same;
    }
    while (front > 0 && front < length && g_ascii_isdigit(name[front - 1]))
        front--;
    g_free(parts[last]);
    if (!set->in_stem)
        parts[last] = g_strdup("*");
    else if (front == length)
        parts[last] = g_strdup(name);
    else
        parts[last] =
            g_strdup_printf("%.*s*%s", (int)front, name, name + length - MIN(back, length - front));

    char *pattern = g_strjoinv("/", parts), *star = strchr(pattern, '*');

    if (star && g_str_equal(star - 1, "/*"))
        star[-1] = '\0';
    return pattern;
}

/* Marks the rivals that lose. Equal sets are copies, so the first will do. */
static gboolean choose(const Choice *choice, Set **best, GError **error)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < choice->sets->len; i++) {
        Set *set = choice->sets->pdata[i];

        if (set->rival && (!*best || compare_sets(choice, set, *best) > 0))
            *best = set;
    }
    for (guint i = 0; i < choice->sets->len; i++) {
        Set *set = choice->sets->pdata[i];

        if (set == *best)
            g_ptr_array_add(choices, pattern_of(set));
        if (!set->rival || set == *best)
            continue;
        set->lost = compare_sets(choice, *best, set) > 0;
        if (!set->lost && (i >= MOST_SETS || compare_masks(choice, *best, set).different))
            g_ptr_array_add(choices, pattern_of(set));
    }
    return choices->len < 2 || vs_survey_ask(choice->survey, choices, error);
}

static void take_pictures(const Choice *choice)
{
    VsDataset *dataset = choice->survey->dataset;

    for (guint start = 0, end; start < choice->pairs->len; start = end) {
        const char *taken = NULL, *twin = NULL;
        const Set *from = NULL;

        end = end_of_frame(choice, start);
        for (guint i = start; i < end; i++) {
            const Set *set = choice->set_of_pair->pdata[i];

            if (set == from) {
                twin = mask_of(choice, i);
            } else if (!set->lost && !from) {
                taken = mask_of(choice, i);
                from = set;
            }
        }

        VsFrame *frame = dataset->frames->pdata[frame_of(choice, start)];

        if (!twin) {
            frame->mask_path = g_strdup(taken);
            continue;
        }
        vs_dataset_add_problem(dataset, VS_PROBLEM_BAD_MASK, taken,
                               g_strdup_printf(_("“%s” is a mask for the same frame, so neither is "
                                                 "used"),
                                               vs_file_label(twin)));
        g_hash_table_add(choice->survey->unlabelled, frame);
    }
}

/* The other domain's frames may have the same names as ours, so they claim their own masks. */
static GArray *pair_own_half(const VsSurvey *survey, const GPtrArray *masks, GHashTable *paired)
{
    g_autoptr(GPtrArray) frames = vs_survey_frame_paths(survey);
    guint own = 0;

    if (!survey->options.masks)
        g_ptr_array_extend_and_steal(frames, vs_survey_paths(survey, VS_ROLE_OTHER_HALF));

    GArray *pairs = vs_pair(frames, masks, vs_survey_named_folder(survey));

    for (guint i = 0; i < pairs->len; i++) {
        const VsPair *pair = &g_array_index(pairs, VsPair, i);

        g_hash_table_add(paired, masks->pdata[pair->partner]);
        own += pair->frame < survey->dataset->frames->len;
    }
    return g_array_set_size(pairs, own);
}

static void report_unpaired(const Choice *choice, GHashTable *paired)
{
    for (guint i = 0; i < choice->masks->len; i++)
        if (!g_hash_table_contains(paired, choice->masks->pdata[i]))
            vs_dataset_add_problem(choice->survey->dataset, VS_PROBLEM_BAD_MASK,
                                   choice->masks->pdata[i],
                                   g_strdup(_("No frame has this mask’s name, or several do")));
}

/* Whether those from `first` to `last` are all that their folder has of `paths`. */
static gboolean fill_folder(const GPtrArray *paths, gint64 first, gint64 last)
{
    return first >= 0 && last < paths->len &&
           vs_paths_share_folder(paths->pdata[first], paths->pdata[last]) &&
           !(first > 0 && vs_paths_share_folder(paths->pdata[first - 1], paths->pdata[first])) &&
           !(last + 1 < paths->len &&
             vs_paths_share_folder(paths->pdata[last + 1], paths->pdata[last]));
}

static gboolean is_numbered_zero(const char *path)
{
    g_auto(GStrv) words = vs_name_words(vs_path_name(path));
    const char *number = "";

    for (char **word = words; *word; word++)
        number = g_ascii_isdigit(**word) ? *word : number;
    return g_str_equal(number, "0");
}

/* As many masks as frames, with one kind counted from 0 and the other from 1, would each go to the
 * frame next to their own. */
static gboolean check_numbering(const Choice *choice, GError **error)
{
    g_autoptr(GPtrArray) frames = vs_survey_frame_paths(choice->survey);
    const VsPair *pairs = (const VsPair *)choice->pairs->data;

    for (guint start = 0, count; start < choice->pairs->len; start += count) {
        gint64 frame = pairs[start].frame, mask = pairs[start].partner;

        for (count = 1; start + count < choice->pairs->len; count++)
            if (pairs[start + count].frame != frame + count ||
                pairs[start + count].partner != mask + count)
                break;
        for (int lead = 0; count >= SHORTEST_SHIFTED && lead < 2; lead++) {
            gint64 first_frame = frame - lead, first_mask = mask - !lead;

            if (fill_folder(frames, first_frame, first_frame + count) &&
                fill_folder(choice->masks, first_mask, first_mask + count) &&
                is_numbered_zero(lead ? frames->pdata[first_frame]
                                      : choice->masks->pdata[first_mask]))
                return vs_fail(error, VS_ERROR_BAD_INPUT,
                               _("The frames begin with “%s”, and as many masks with “%s”, so they "
                                 "may be out of step by one. Number them alike, or name the "
                                 "masks’ folder if equal numbers do belong together"),
                               vs_file_label(frames->pdata[first_frame]),
                               vs_file_label(choice->masks->pdata[first_mask]));
        }
    }
    return TRUE;
}

static gboolean has_plain_set(const Choice *choice)
{
    for (guint i = 0; i < choice->sets->len; i++) {
        const Set *set = choice->sets->pdata[i];

        if (set->merit >= 0 && set->look <= VS_LOOKS_LEVELS)
            return TRUE;
    }
    return FALSE;
}

gboolean vs_take_masks(VsSurvey *survey, gboolean last_resort, GError **error)
{
    g_autoptr(GPtrArray) masks = vs_survey_paths(survey, VS_ROLE_MASK);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pairs = pair_own_half(survey, masks, paired);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(free_set);
    g_autoptr(GPtrArray) set_of_pair = g_ptr_array_new();
    Choice choice = {survey, masks, sets, pairs, set_of_pair};
    Set *best = NULL;

    find_sets(&choice);
    if (!last_resort && !has_plain_set(&choice))
        return TRUE;
    survey->masks_taken = pairs->len > 0;
    if (!survey->options.masks && !check_numbering(&choice, error))
        return FALSE;
    /* A named folder often holds the masks of all splits, so spare ones are no surprise. */
    if (!survey->options.masks)
        report_unpaired(&choice, paired);
    if (is_file_per_class(&choice)) {
        take_parts(&choice);
        return TRUE;
    }
    if (!choose(&choice, &best, error))
        return FALSE;
    if (best) {
        g_autofree char *example = vs_path_relative(best->paths->pdata[0], survey->dataset->folder);

        vs_survey_note(survey, _("Of several masks for a frame, those such as “%s” are the labels"),
                       example);
    }
    take_pictures(&choice);
    return TRUE;
}
