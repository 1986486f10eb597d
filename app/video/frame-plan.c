#include "app/video/frame-plan.h"

#include "app/video/listed.h"
#include "app/video/phases.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <sys/statvfs.h>

enum { DISK_BLOCK = 4096 };

/* In seconds. Matroska rounds times to milliseconds. */
static const double slack = 0.0006;

/* The set of the footage's own names for the phases that are wanted. */
static GHashTable *find_phases(const VsSelection *selection, GError **error)
{
    g_autoptr(GPtrArray) known = vs_footage_phases(selection->footage);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);

    for (char **name = selection->phases; *name; name++) {
        gboolean found = FALSE;

        for (guint i = 0; i < known->len; i++) {
            if (vs_phase_names_match(*name, known->pdata[i])) {
                g_hash_table_add(wanted, known->pdata[i]);
                found = TRUE;
            }
        }
        if (found)
            continue;
        if (known->len == 0) {
            vs_fail(error, VS_ERROR_BAD_INPUT,
                    _("No video has a readable file of phases, such as "
                      "phase_annotations/video01-phase.txt for videos/video01.mp4"));
            return NULL;
        }
        g_ptr_array_add(known, NULL);

        g_autofree char *names = g_strjoinv(", ", (GStrv)known->pdata);

        vs_fail(error, VS_ERROR_INVALID_SETTING, _("There is no phase “%s”. The phases are %s"),
                vs_file_label(*name), names);
        return NULL;
    }
    return g_steal_pointer(&wanted);
}

static void spread_evenly(GArray *numbers, guint cap)
{
    guint *all = (guint *)numbers->data;

    if (cap == 0 || numbers->len <= cap)
        return;
    for (guint64 i = 0; i < cap; i++)
        all[i] = all[(2 * i + 1) * numbers->len / (2 * (guint64)cap)];
    g_array_set_size(numbers, cap);
}

/* Takes the first frame of each tick of the rate, so that a varying frame rate does not matter. */
static void choose(VsPick *pick, const VsSelection *selection, GHashTable *phases,
                   const GArray *named)
{
    const VsClip *clip = pick->clip;
    const VsPhase *all = (const VsPhase *)clip->phases->data;
    guint count = named ? named->len : clip->video->frames, begun = 0;
    double last_tick = -1;

    for (guint i = 0; i < count; i++) {
        guint number = named ? g_array_index(named, guint, i) : i;
        double time = clip->video->times[number] + slack;
        double tick = floor((time - selection->from) * selection->rate);

        while (begun < clip->phases->len && all[begun].first <= number)
            begun++;
        if (time < selection->from || time >= selection->to ||
            (phases && (begun == 0 || !g_hash_table_contains(phases, all[begun - 1].name))) ||
            (!named && selection->rate > 0 && tick == last_tick))
            continue;
        last_tick = tick;
        g_array_append_val(pick->numbers, number);
    }
    spread_evenly(pick->numbers, selection->cap);
}

static void add_pick(VsFramePlan *plan, const VsClip *clip, GHashTable *phases,
                     const VsListed *listed)
{
    const VsSelection *selection = plan->selection;
    const VsBox *picture = &clip->backdrop.picture;
    VsBox whole = {0, 0, clip->video->size.width, clip->video->size.height};
    gboolean screens = selection->drop_out_of_body && (selection->real || !clip->rendered);
    VsPick pick = {clip, g_array_new(FALSE, FALSE, sizeof(guint)),
                   selection->crop_bars ? *picture : whole, listed && !listed->whole,
                   screens && !clip->never_inside};
    double each = clip->bytes_per_pixel * picture->width * picture->height;

    choose(&pick, selection, phases, pick.exact ? listed->numbers : NULL);
    if (phases && clip->phases->len == 0)
        vs_video_problems_add(plan->problems, VS_PROBLEM_UNSUPPORTED, clip->video->path,
                              _("It has no file of phases, and so no frame in the chosen ones"));
    if (screens && clip->never_inside && pick.numbers->len > 0)
        vs_video_problems_add(plan->problems, VS_PROBLEM_OUT_OF_BODY, clip->video->path,
                              _("All of it may be from outside the body, or else in unusual "
                                "colours. No frame is left out for that: look at them"));
    plan->total += clip->video->frames;
    plan->frames += pick.numbers->len;
    plan->bytes += (guint64)(floor(each / DISK_BLOCK) + 1) * DISK_BLOCK * pick.numbers->len;
    g_array_append_val(plan->picks, pick);
}

static void clear_pick(gpointer pick)
{
    g_array_unref(((VsPick *)pick)->numbers);
}

VsFramePlan *vs_frame_plan_new(const VsSelection *selection, GError **error)
{
    const VsFootage *footage = selection->footage;
    VsFramePlan *plan = g_new0(VsFramePlan, 1);
    g_autoptr(GHashTable) phases = NULL;
    g_autoptr(GArray) listed = NULL;

    plan->selection = vs_selection_copy(selection);
    plan->picks = g_array_new(FALSE, FALSE, sizeof(VsPick));
    plan->problems = vs_video_problems_new();
    g_array_set_clear_func(plan->picks, clear_pick);
    for (guint i = 0; i < footage->problems->len; i++) {
        const VsProblem *problem = footage->problems->pdata[i];

        vs_video_problems_add(plan->problems, problem->kind, problem->path, "%s", problem->cause);
    }
    if ((selection->phases && !(phases = find_phases(selection, error))) ||
        (selection->list &&
         !(listed = vs_listed_read(selection->list, footage, plan->problems, error)))) {
        vs_frame_plan_free(plan);
        return NULL;
    }
    for (guint i = 0; i < footage->clips->len; i++)
        add_pick(plan, footage->clips->pdata[i], phases,
                 listed ? &g_array_index(listed, VsListed, i) : NULL);
    return plan;
}

void vs_frame_plan_free(VsFramePlan *plan)
{
    vs_selection_free(plan->selection);
    g_array_unref(plan->picks);
    g_ptr_array_unref(plan->problems);
    g_free(plan);
}

char *vs_frame_plan_text(const VsFramePlan *plan)
{
    g_autofree char *size = g_format_size(plan->bytes);
    g_autofree char *all = g_strdup_printf("%" G_GUINT64_FORMAT, plan->total);

    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u frame of %s is chosen: about %s as a picture",
                    "%u frames of %s are chosen: about %s as pictures", plan->frames),
        plan->frames, all, size);
}

static guint64 room_at(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    struct statvfs disk;

    if (statvfs(absolute, &disk) != 0)
        return errno == ENOENT ? room_at(parent) : G_MAXUINT64;
    /* Some network file systems give no size at all. */
    return disk.f_blocks > 0 ? (guint64)disk.f_bavail * disk.f_frsize : G_MAXUINT64;
}

gboolean vs_frame_plan_check(const VsFramePlan *plan, guint64 bytes, const char *path,
                             GError **error)
{
    guint64 room = room_at(path);
    g_autofree char *needed = g_format_size(bytes), *left = g_format_size(room);

    if (plan->frames == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("No frame of “%s” lies in the chosen times, phases and list"),
                       vs_file_label(plan->selection->footage->path));
    /* A tenth more, since it is an estimate. */
    return bytes + bytes / 10 <= room ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The frames need about %s, and the disk of “%s” has %s free. Choose fewer"),
                   needed, vs_file_label(path), left);
}
