#include "app/cli/fly-options.h"

#include "app/cli/command.h"
#include "app/datasets/poses.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/simulate/lumen/placement.h"

#include <glib/gi18n-lib.h>

static char *mesh, *units, *axes, *organ, *camera, *light, *path_seed;
static char *branch, *from, *to, *step, *roll, *diameter, *start;
static char *poses, *pose_units, *pose_axes;
static gboolean invert_poses;

/* Their order matters: those that need or exclude the same option stand together. */
const GOptionEntry vs_fly_options[] = {
    VS_OPTION("mesh", &mesh, "FILE", N_("Fly through this OBJ or STL")),
    VS_OPTION("units", &units, "UNIT", N_("The mesh's: mm (the default), cm, m, um or in")),
    VS_OPTION("axes", &axes, "NAME", N_("The mesh's: lps or ras; as its header says, or else lps")),
    VS_OPTION("organ", &organ, "NAME", N_("The lumen: airway or colon")),
    VS_OPTION("camera", &camera, "FILE", N_("The scope's calibration")),
    VS_OPTION("light", &light, "NAME", N_("steady, or varied from frame to frame")),
    VS_OPTION("path-seed", &path_seed, "N",
              N_("Another gives another path through the same lumen")),
    VS_OPTION("branch", &branch, "N", N_("Which to fly into, from 1, or all")),
    VS_OPTION("from", &from, "MM", N_("Where along that branch to begin")),
    VS_OPTION("to", &to, "MM", N_("Where to end")),
    VS_OPTION("step", &step, "MM", N_("The distance between frames, instead of their count")),
    VS_OPTION("roll", &roll, "DEGREES", N_("How far the scope rolls to either side")),
    VS_OPTION("scope-diameter", &diameter, "MM", N_("Narrower passages are not entered")),
    VS_OPTION("start", &start, "X,Y,Z", N_("Where paths begin, in the mesh's coordinates")),
    VS_OPTION("poses", &poses, "FILE", N_("Render these poses instead of finding paths")),
    VS_OPTION("pose-units", &pose_units, "UNIT", N_("Theirs, if it is not the mesh's")),
    VS_OPTION("pose-axes", &pose_axes, "NAME", N_("Theirs, if they are not the mesh's")),
    VS_FLAG("invert-poses", &invert_poses, N_("They are world to camera")),
    G_OPTION_ENTRY_NULL,
};

/* Among the options from the one that sets `first` up to, and without, the one that sets `end`. */
static const char *first_given(gconstpointer first, gconstpointer end)
{
    const GOptionEntry *entry = vs_fly_options;

    while (entry->arg_data != first)
        entry++;
    for (; entry->arg_data != end; entry++)
        if (entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data
                                            : *(char **)entry->arg_data != NULL)
            return entry->long_name;
    return NULL;
}

const char *vs_fly_option_given(void)
{
    return first_given(&mesh, NULL);
}

static gboolean check_needs(const char *option, gconstpointer other, const char *other_name,
                            GError **error)
{
    return !option || other ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("--%s needs %s"), option, other_name);
}

static gboolean check_apart(const char *option, gboolean other, const char *other_name,
                            GError **error)
{
    return !option || !other ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("--%s does not go with %s"), option,
                   other_name);
}

/* `choice` becomes 1 or 2. */
static gboolean read_choice(const char *option, const char *text, const char *first,
                            const char *second, guint *choice, GError **error)
{
    *choice =
        text ? (g_ascii_strcasecmp(text, first) == 0) + 2 * (g_ascii_strcasecmp(text, second) == 0)
             : 0;
    return !text || *choice ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s takes “%s” or “%s”"), option, first,
                   second);
}

static gboolean read_amount(const char *option, const char *text, double least, double most,
                            float *amount, GError **error)
{
    g_autofree char *dotted = text ? g_strdelimit(g_strdup(text), ",", '.') : NULL;
    char *end = NULL;

    if (!dotted)
        return TRUE;

    double number = g_ascii_strtod(dotted, &end);

    *amount = (float)number;
    return (!*end && number >= least && number <= most) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s takes a number from %g to %g"), option,
                   least, most);
}

static gboolean read_start(VsFlyRequest *request, GError **error)
{
    g_autoptr(GArray) numbers = vs_numbers_parse((char *[]){start, NULL});

    request->has_start = numbers && numbers->len == 3;
    for (int i = 0; request->has_start && i < 3; i++)
        request->start[i] = (float)g_array_index(numbers, double, i);
    return !start || request->has_start ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("--start takes three numbers, as in 1.5,-20,8"));
}

static gboolean read_course(VsCourse *course, GError **error)
{
    gboolean all = g_strcmp0(branch, "all") == 0;
    guint64 number = 0;

    if (!all && !vs_read_number("--branch", branch, 1, &number, error))
        return FALSE;
    course->branch = all ? VS_ALL_BRANCHES : (int)number;
    course->roll = -1;
    return check_apart(from ? "from" : NULL, all, "--branch all", error) &&
           check_apart(to ? "to" : NULL, all, "--branch all", error) &&
           check_apart(step ? "step" : NULL, course->count > 0, "--count", error) &&
           vs_read_number("--path-seed", path_seed, 0, &course->seed, error) &&
           read_amount("--from", from, 0, 10000, &course->from, error) &&
           read_amount("--to", to, 0.01, 10000, &course->to, error) &&
           read_amount("--step", step, 0.01, 1000, &course->step, error) &&
           read_amount("--roll", roll, 0, 180, &course->roll, error);
}

gboolean vs_fly_options_read(VsFlyRequest *request, GError **error)
{
    request->mesh = mesh;
    request->poses = poses;
    request->camera = camera;
    request->invert_poses = invert_poses;
    return check_needs(first_given(&units, &organ), mesh, "--mesh FILE", error) &&
           check_needs(first_given(&pose_units, NULL), poses, "--poses FILE", error) &&
           check_apart(first_given(&branch, &poses), poses != NULL, "--poses", error) &&
           read_choice("--organ", organ, "airway", "colon", &request->organ, error) &&
           read_choice("--light", light, "steady", "varied", &request->light, error) &&
           read_choice("--axes", axes, "lps", "ras", &request->axes, error) &&
           read_choice("--pose-axes", pose_axes, "lps", "ras", &request->pose_axes, error) &&
           (!units || vs_unit_parse(vs_file_label(units), &request->unit_mm, error)) &&
           (!pose_units ||
            vs_unit_parse(vs_file_label(pose_units), &request->pose_unit_mm, error)) &&
           read_amount("--scope-diameter", diameter, 0.5, 50, &request->scope_diameter, error) &&
           read_start(request, error) && read_course(&request->course, error);
}
