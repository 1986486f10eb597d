#include "app/datasets/known-labels.h"

#include "app/datasets/class-files.h"
#include "app/datasets/classes.h"
#include "app/datasets/frames.h"
#include "app/datasets/label.h"
#include "app/datasets/names.h"
#include "app/datasets/paths.h"

#include <glib/gi18n-lib.h>

static void declare_classes(VsSurvey *survey, const VsKnownLayout *layout)
{
    JsonNode *entries = vs_node_member(layout->entry, "classes");

    for (guint i = 0; i < vs_node_length(entries); i++) {
        JsonNode *entry = vs_node_element(entries, i);
        guint32 value;

        g_ptr_array_add(survey->declared, vs_class_parse(entry));
        if (vs_node_whole(vs_node_member(entry, "or"), G_MAXUINT16, &value))
            vs_classes_declare(survey->alternative, value, vs_node_text(entry, "name"));
    }
    survey->from_layout = survey->declared->len;
    survey->complete = entries != NULL;
}

static const char *find_part(const VsKnownMatch *match, const VsClass *class)
{
    g_autofree char *only = vs_known_expand(match, vs_known_text(match->rule, "part_class"));
    g_autofree char *key = only ? vs_name_key(only) : NULL;
    g_autoptr(GString) text = g_string_new(vs_known_text(match->rule, "part"));

    g_string_replace(text, "{class}", class->name, 1);
    return key && !g_str_equal(key, class->name) ? NULL : vs_known_follow(match, text->str);
}

static void label_by_parts(const VsSurvey *survey, const VsKnownMatch *match, VsFrame *frame)
{
    g_autoptr(GArray) steps = vs_label_steps_new();
    const char *first = NULL;

    for (guint i = 0; i < survey->declared->len; i++) {
        const VsClass *class = survey->declared->pdata[i];
        const char *part = find_part(match, class);

        if (part)
            g_array_append_vals(steps, (&(VsLabelStep){class->value, .name = vs_path_name(part)}),
                                1);
        first = first ? first : part;
    }
    if (first)
        vs_frame_set_label(frame, first, VS_LABEL_PARTS,
                           (guint32)vs_node_number(vs_known_node(match->rule, "background")),
                           (VsSize){0}, steps);
}

static void label_frame(VsSurvey *survey, const VsKnownMatch *match, VsFrame *frame)
{
    const char *mask = vs_known_find(match, "mask"), *outlines = vs_known_find(match, "yolo");
    const char *colors = mask ? NULL : vs_known_find(match, "color_mask");
    g_autoptr(GArray) steps = colors ? vs_classes_by_color(survey->declared) : vs_label_steps_new();

    if (mask)
        frame->mask_path = g_strdup(mask);
    else if (colors)
        vs_frame_set_label(frame, colors, VS_LABEL_COLORS, 0, (VsSize){0}, steps);
    else if (outlines)
        vs_frame_set_label(frame, outlines, VS_LABEL_YOLO, 0, (VsSize){0}, steps);
    else if (vs_known_node(match->rule, "part"))
        label_by_parts(survey, match, frame);
}

static void note_choice(VsSurvey *survey, const VsKnownMatch *match, const VsFrame *frame)
{
    if (frame->mask_path && vs_known_node(match->rule, "color_mask"))
        vs_survey_note(survey, _("Of several masks for a frame, those such as “%s” are the labels"),
                       vs_path_name(frame->mask_path));
    if (vs_known_node(match->rule, "part_class"))
        vs_survey_note(survey, _("Where a mask marks one organ only, the rest of the frame is "
                                 "unlabelled, not background"));
}

/* The names in the lists of validation and test frames, with their splits. */
static GHashTable *read_lists(const VsKnownMatch *match)
{
    static const char *const names[] = {[VS_SPLIT_VALIDATION] = "val.txt",
                                        [VS_SPLIT_TEST] = "test.txt"};
    GHashTable *splits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *folder = vs_known_find(match, "lists");

    for (VsSplit split = VS_SPLIT_VALIDATION; folder && split < VS_SPLIT_COUNT; split++) {
        const char *path = vs_finder_find(match->finder, folder, names[split]);
        g_auto(GStrv) lines = path ? vs_text_read_lines(path, NULL) : NULL;

        for (char **line = lines; line && *line; line++)
            g_hash_table_insert(splits, g_strdup(*line), GINT_TO_POINTER(split));
    }
    return splits;
}

static void find_split(const VsKnownMatch *match, GHashTable *listed, VsFrame *frame)
{
    g_autofree char *way = vs_known_expand(match, "{way}");
    const char *split = vs_known_text(match->rule, "split");

    if (split)
        vs_split_parse(split, &frame->split, NULL);
    else if (vs_known_find(match, "validation_if"))
        frame->split = VS_SPLIT_VALIDATION;
    else if (way && g_hash_table_contains(listed, way))
        frame->split = GPOINTER_TO_INT(g_hash_table_lookup(listed, way));
}

static gboolean has_own_masks(VsSurvey *survey, const GPtrArray *rules)
{
    for (guint i = 0; i < rules->len; i++) {
        const VsFrame *frame = survey->dataset->frames->pdata[i];
        g_auto(VsKnownMatch) match = {0};

        if (rules->pdata[i] && frame->mask_path &&
            vs_known_match(&match, rules->pdata[i], frame->image_path, survey->finder) &&
            !g_strcmp0(vs_known_find(&match, "mask"), frame->mask_path))
            return TRUE;
    }
    return FALSE;
}

gboolean vs_known_label(VsSurvey *survey, const VsKnownLayout *layout, const GPtrArray *rules)
{
    gboolean labelled = vs_survey_has_labels(survey), moved = FALSE;
    g_autoptr(GHashTable) listed = NULL;

    if (labelled && !has_own_masks(survey, rules))
        return FALSE;
    declare_classes(survey, layout);
    for (guint i = 0; i < rules->len; i++) {
        VsFrame *frame = survey->dataset->frames->pdata[i];
        g_auto(VsKnownMatch) match = {0};
        VsSplit before = frame->split;

        if (!rules->pdata[i] ||
            !vs_known_match(&match, rules->pdata[i], frame->image_path, survey->finder))
            continue;
        if (!labelled)
            label_frame(survey, &match, frame);
        if (vs_known_flag(match.rule, "sparse"))
            g_hash_table_add(survey->unlabelled, frame);
        if (!listed) {
            listed = read_lists(&match);
            g_set_str(&survey->class_file, vs_known_find(&match, "class_file"));
            note_choice(survey, &match, frame);
        }
        find_split(&match, listed, frame);
        moved |= frame->split != before;
    }
    if (moved)
        vs_keep_videos_whole(survey);
    return TRUE;
}
