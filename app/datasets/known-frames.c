#include "app/datasets/known-frames.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"

#include <glib/gi18n-lib.h>

enum { SAMPLE = 600 };

gboolean vs_known_match(VsKnownMatch *match, const VsKnownRule *rule, const char *path,
                        VsFinder *finder)
{
    int start;

    *match = (VsKnownMatch){.rule = rule, .path = path, .finder = finder};
    if (!g_regex_match(rule->pattern, path, 0, &match->info))
        return FALSE;
    g_match_info_fetch_pos(match->info, 0, &start, NULL);
    match->base = g_strndup(path, MAX(start, 1));
    return TRUE;
}

void vs_known_match_clear(VsKnownMatch *match)
{
    g_clear_pointer(&match->info, g_match_info_unref);
    g_clear_pointer(&match->base, g_free);
}

static char *caught(const VsKnownMatch *match, const char *name)
{
    int start;

    if (g_str_equal(name, "stem"))
        return vs_path_stem(match->path);
    if (g_str_equal(name, "here")) {
        g_autofree char *folder = g_path_get_dirname(match->path);

        return vs_path_relative(folder, match->base);
    }
    return g_match_info_fetch_named_pos(match->info, name, &start, NULL) && start >= 0
               ? g_match_info_fetch_named(match->info, name)
               : NULL;
}

char *vs_known_expand(const VsKnownMatch *match, const char *text)
{
    if (!text)
        return NULL;

    g_autoptr(GString) result = g_string_new(NULL);

    for (const char *open; (open = strchr(text, '{')); text = strchr(open, '}') + 1) {
        g_autofree char *name = g_strndup(open + 1, strcspn(open + 1, "}"));
        g_autofree char *value = caught(match, name);

        if (!value)
            return NULL;
        g_string_append(g_string_append_len(result, text, open - text), value);
    }
    return g_strconcat(result->str, text, NULL);
}

const char *vs_known_follow(const VsKnownMatch *match, const char *text)
{
    g_autofree char *way = vs_known_expand(match, text);

    return way ? vs_finder_find(match->finder, match->base, way) : NULL;
}

const char *vs_known_find(const VsKnownMatch *match, const char *key)
{
    JsonNode *list = vs_known_node(match->rule, key);
    const char *found = vs_known_follow(match, vs_known_text(match->rule, key));

    for (guint i = 0; !found && i < vs_node_length(list); i++)
        found = vs_known_follow(match, json_node_get_string(vs_node_element(list, i)));
    return found;
}

gboolean vs_known_has_labels(const VsKnownLayout *layout)
{
    const VsKnownRule *rule = layout->rules->pdata[0];

    return vs_known_node(rule, "mask") || vs_known_node(rule, "part") ||
           vs_known_node(rule, "yolo");
}

/* A layout of loose patterns leaves pictures that are masks or depth by name as they are. */
static const VsKnownRule *find_rule(const VsKnownLayout *layout, const VsPicture *picture,
                                    VsFinder *finder, gboolean *proven)
{
    if (picture->role == VS_ROLE_FOREIGN ||
        (!vs_known_has_labels(layout) && picture->role != VS_ROLE_FRAME &&
         picture->role != VS_ROLE_STRAY))
        return NULL;
    for (guint i = 0; i < layout->rules->len; i++) {
        const VsKnownRule *rule = layout->rules->pdata[i];
        g_auto(VsKnownMatch) match = {0};

        if (!vs_known_match(&match, rule, picture->path, finder))
            continue;
        if (proven && !*proven)
            *proven = (!vs_known_node(rule, "needs") || vs_known_find(&match, "needs")) &&
                      !vs_known_find(&match, "unless");
        return rule;
    }
    return NULL;
}

static gboolean is_other(const VsKnownLayout *layout, const VsPicture *picture)
{
    return layout->other && g_regex_match(layout->other, picture->path, 0, NULL);
}

/* How many more pictures of a sample the layout explains than it would drop. -G_MAXINT if nothing
 * proves it. */
static int lead_of(const VsKnownLayout *layout, const VsSurvey *survey)
{
    guint count = survey->pictures->len;
    gboolean proven = FALSE;
    int lead = 0;

    for (guint i = 0; i < MIN(count, SAMPLE); i++) {
        /* Uneven steps, since frames and masks take turns. */
        guint index = count <= SAMPLE ? i : (guint)((guint64)(i * 2654435769u) * count >> 32);
        const VsPicture *picture = survey->pictures->pdata[index];

        if (find_rule(layout, picture, survey->finder, &proven) || is_other(layout, picture))
            lead++;
        else if (picture->role == VS_ROLE_FRAME ||
                 (picture->role == VS_ROLE_MASK && vs_known_has_labels(layout)))
            lead--;
    }
    return proven ? lead : -G_MAXINT;
}

static VsScanDomain domain_of(const VsKnownRule *rule)
{
    const char *domain = vs_known_text(rule, "domain");

    if (!domain)
        return VS_SCAN_ANY;
    return g_str_equal(domain, "real") ? VS_SCAN_REAL : VS_SCAN_SYNTHETIC;
}

/* Of frames that lie in several folders, keeps the one of the earliest rule. */
static void drop_copies(VsSurvey *survey)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];
        const char *name = vs_path_name(picture->path);
        VsPicture *rival = picture->rule ? g_hash_table_lookup(kept, name) : NULL;

        if (rival) {
            (rival->rule->rank <= picture->rule->rank ? picture : rival)->role = VS_ROLE_OTHER;
            vs_survey_note(survey, _("Frames that lie in several folders are taken once"));
        }
        if (picture->rule && picture->role == VS_ROLE_FRAME)
            g_hash_table_insert(kept, (gpointer)name, picture);
    }
}

/* Both depend on what else is there, so that a folder that is named by itself is always taken. */
static void drop_spares_and_other_domain(VsSurvey *survey)
{
    gboolean has_domain[3] = {0}, has_originals = FALSE;
    VsScanDomain wanted = survey->options.domain;

    for (guint i = 0; i < survey->pictures->len; i++) {
        const VsKnownRule *rule = ((const VsPicture *)survey->pictures->pdata[i])->rule;

        has_domain[rule ? domain_of(rule) : VS_SCAN_ANY] = TRUE;
        has_originals |= rule && !vs_known_flag(rule, "spare");
    }

    gboolean has_both = has_domain[VS_SCAN_SYNTHETIC] && has_domain[VS_SCAN_REAL];
    const char *const notes[] = {
        [VS_SCAN_ANY] = _("It holds both domains. Each takes its own half"),
        [VS_SCAN_SYNTHETIC] = _("Only its synthetic half is taken"),
        [VS_SCAN_REAL] = _("Only its real half is taken"),
    };

    if (has_both)
        vs_survey_note(survey, "%s", notes[wanted]);
    for (guint i = 0; i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        if (picture->rule && has_originals && vs_known_flag(picture->rule, "spare")) {
            picture->role = VS_ROLE_OTHER;
            vs_survey_note(survey, _("The translations that come with it are passed over"));
        } else if (picture->rule && has_both && wanted && domain_of(picture->rule) != wanted) {
            picture->role = VS_ROLE_OTHER_HALF;
        }
    }
}

static void give_roles(VsSurvey *survey, const VsKnownLayout *layout)
{
    gboolean has_labels = vs_known_has_labels(layout);
    gboolean loose = vs_node_flag(layout->entry, "loose");

    for (guint i = 0; i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        picture->rule = find_rule(layout, picture, survey->finder, NULL);
        picture->sure = picture->rule && has_labels;
        picture->in_frames |= picture->rule && loose;
        if (picture->rule)
            picture->role = VS_ROLE_FRAME;
        else if (is_other(layout, picture))
            picture->role = VS_ROLE_OTHER;
        else if (has_labels && picture->role == VS_ROLE_FRAME)
            picture->role = VS_ROLE_STRAY;
    }
    drop_spares_and_other_domain(survey);
    if (vs_node_flag(layout->entry, "copies"))
        drop_copies(survey);
}

/* A video must be recognised also where its dataset is only a part of the folder. */
static void lend_groups(VsSurvey *survey, const VsKnownLayout *layout)
{
    for (guint i = 0; vs_node_text(layout->entry, "group") && i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        if (!picture->rule)
            picture->rule = find_rule(layout, picture, survey->finder, NULL);
    }
}

const VsKnownLayout *vs_known_sort(VsSurvey *survey)
{
    const GPtrArray *layouts = vs_known_layouts();
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    const VsKnownLayout *best = NULL;
    int best_lead = 0;

    for (guint i = 0; i < layouts->len; i++) {
        int lead = lead_of(layouts->pdata[i], survey);

        if (lead > -G_MAXINT)
            g_ptr_array_add(present, layouts->pdata[i]);
        if (lead > best_lead) {
            best = layouts->pdata[i];
            best_lead = lead;
        }
    }
    if (best)
        give_roles(survey, best);
    for (guint i = 0; i < present->len; i++)
        if (present->pdata[i] != best)
            lend_groups(survey, present->pdata[i]);
    return best;
}
