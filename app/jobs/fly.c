#include "app/jobs/fly.h"

#include "app/datasets/lens-file.h"
#include "app/datasets/poses.h"
#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/simulate/lumen/placement.h"

#include <glib/gi18n-lib.h>

enum { USUAL_SIDE = 256, USUAL_FRAMES = 50, COLON_CALIBRE = 22 };
static const double VIEW_ANGLE = 115 * G_PI / 180;

static const struct {
    float scope_diameter, step;
} USUAL[] = {[VS_ORGAN_AIRWAY] = {2, 2}, [VS_ORGAN_COLON] = {6, 5}};

typedef struct {
    VsFlyRequest request;
    char *folder;
    VsFlyResult result;
} Fly;

static float mesh_unit(const VsFlyRequest *request)
{
    return request->unit_mm > 0 ? request->unit_mm : 1;
}

static gboolean choose_lens(const VsFlyRequest *request, VsLens *lens, GError **error)
{
    VsSimulation limits = VS_SIMULATION_DEFAULTS;
    gboolean sized = request->size.width > 0;

    *lens = vs_lens_pinhole(sized ? request->size : (VsSize){USUAL_SIDE, USUAL_SIDE}, VIEW_ANGLE);
    if (request->camera && !vs_lens_read(request->camera, lens, error))
        return FALSE;
    if (lens->size.width == 0 && !sized)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s names no width and height; give those of the calibrated frames with "
                         "--size"),
                       vs_file_label(request->camera));
    if (lens->size.width == 0)
        lens->size = request->size;
    if (lens->cx < 1 || lens->cy < 1 || lens->cx > lens->size.width || lens->cy > lens->size.height)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s: Its centre (%g, %g) is not a pixel inside frames of %dx%d"),
                       vs_file_label(request->camera), lens->cx, lens->cy, lens->size.width,
                       lens->size.height);
    if (sized)
        *lens = vs_lens_resized(lens, request->size);
    limits.size = lens->size;
    return vs_simulation_check(&limits, error);
}

static GArray *read_poses(const VsFlyRequest *request, GError **error)
{
    g_autoptr(GArray) table = vs_pose_list_read(request->poses, error);
    VsSimulation limits = VS_SIMULATION_DEFAULTS;

    if (!table)
        return NULL;
    limits.count = (int)table->len;
    if (request->course.count > 0 && request->course.count != limits.count) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s holds %d poses, but --count asks for %d frames"),
                vs_file_label(request->poses), limits.count, request->course.count);
        return NULL;
    }
    if (!vs_simulation_check(&limits, error))
        return NULL;

    GArray *poses = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(VsPose)), table->len);

    for (gsize i = 0; i < (gsize)table->len * VS_POSE_NUMBERS; i++) {
        VsPose *pose = &g_array_index(poses, VsPose, i / VS_POSE_NUMBERS);
        gsize row = i % VS_POSE_NUMBERS / 4, column = i % 4;

        *(column == 3 ? &pose->position[row] : &pose->rotation[row][column]) =
            (float)g_array_index(table, double, i);
    }
    return poses;
}

static VsWall *make_wall(VsJob *job, Fly *fly, GError **error)
{
    const VsFlyRequest *request = &fly->request;
    VsFlyResult *result = &fly->result;
    VsAxes stated = VS_AXES_LPS;
    g_autoptr(VsMesh) mesh = NULL;

    vs_job_report(job, request->mesh ? _("Reading the mesh") : _("Growing the lumen"), 0, 0);
    result->organ = request->organ ? request->organ : VS_ORGAN_AIRWAY;
    if (request->mesh)
        mesh = vs_mesh_read(request->mesh, &stated, error);
    else
        mesh = (result->organ == VS_ORGAN_COLON ? vs_colon_grow : vs_airway_grow)(request->seed);
    if (!mesh || !vs_job_may_continue(job, error))
        return NULL;

    VsWall *wall = vs_wall_from_mesh(mesh, request->unit_mm, error);

    if (!wall) {
        vs_file_blame(request->mesh, error);
        return NULL;
    }
    if (!request->organ && wall->calibre > COLON_CALIBRE)
        result->organ = VS_ORGAN_COLON;
    if (request->axes && stated && request->axes != stated)
        vs_job_note(job, _("The mesh's header says %s, but it is taken as %s"),
                    vs_axes_name(stated), vs_axes_name(request->axes));
    result->axes = request->axes ? request->axes : MAX(stated, VS_AXES_LPS);
    if (request->mesh)
        vs_job_note(job,
                    _("The mesh has %u triangles and is %.0f mm long, with passages of %.0f mm. It "
                      "is taken as: %s, %s"),
                    wall->mesh->triangles->len, vs_mesh_extent(wall->mesh), wall->calibre,
                    vs_organ_name(result->organ), vs_axes_name(result->axes));
    return wall;
}

static GArray *place_poses(VsJob *job, const Fly *fly, const VsWall *wall, const GArray *given,
                           GError **error)
{
    const VsFlyRequest *request = &fly->request;
    VsPoseReading reading = {request->pose_unit_mm > 0 ? request->pose_unit_mm : mesh_unit(request),
                             request->pose_axes && request->pose_axes != fly->result.axes,
                             request->invert_poses};
    guint outside = 0;
    GArray *poses = vs_poses_place(wall, given, reading, &outside, error);

    if (!poses)
        vs_file_blame(request->poses, error);
    else if (outside > 0)
        vs_job_note(job, _("%u of the %u poses are outside the lumen"), outside, given->len);
    return poses;
}

/* The built-in lumen is one flight. The user's mesh is covered, to train on or to search in. */
static VsCourse complete_course(const VsFlyRequest *request, VsOrgan organ)
{
    VsCourse course = request->course;
    gboolean stretch = course.from > 0 || course.to > 0;

    if (!course.branch)
        course.branch = request->mesh && !stretch ? VS_ALL_BRANCHES : 1;
    if (course.to == 0)
        course.to = INFINITY;
    if (course.roll < 0)
        course.roll = request->mesh ? 180 : 30;
    if (!course.count && course.step == 0 && !request->mesh && course.branch != VS_ALL_BRANCHES)
        course.count = USUAL_FRAMES;
    if (course.step == 0)
        course.step = USUAL[organ].step;
    return course;
}

static GArray *find_poses(VsJob *job, Fly *fly, const VsWall *wall, GError **error)
{
    const VsFlyRequest *request = &fly->request;
    VsFlyResult *result = &fly->result;
    VsCourse course = complete_course(request, result->organ);
    VsVec start = request->start * mesh_unit(request);
    float diameter =
        request->scope_diameter > 0 ? request->scope_diameter : USUAL[result->organ].scope_diameter;

    vs_job_report(job, _("Finding paths"), 0, 0);

    g_autoptr(GPtrArray) routes = vs_routes_find(wall, result->organ, diameter / 2,
                                                 request->has_start ? &start : NULL, error);
    GArray *poses = routes ? vs_steer_along(wall, routes, &course, &result->visited, error) : NULL;

    if (!routes && request->mesh)
        vs_file_blame(request->mesh, error);
    if (!poses)
        return NULL;
    result->branches = routes->len;
    result->length = MIN(course.to, ((VsRoute *)routes->pdata[MAX(course.branch, 1) - 1])->length);
    if (course.branch == VS_ALL_BRANCHES && result->visited < routes->len)
        vs_job_note(job, _("There are fewer frames than the %u branches, so some have none"),
                    routes->len);
    return poses;
}

typedef struct {
    const VsFlight *flight;
    const char *folder;
} Rendering;

static gboolean write_frame(guint index, gpointer data, GError **error)
{
    const Rendering *rendering = data;

    return vs_flight_write_frame(rendering->flight, (int)index, rendering->folder, error);
}

static gboolean render(VsJob *job, Fly *fly, const VsWall *wall, const VsLens *lens,
                       const GArray *poses, GError **error)
{
    const VsFlyRequest *request = &fly->request;
    g_autofree VsVec *rays = vs_rays_new(lens, error);
    VsFlight flight = {
        .viewer = {wall, vs_mucosa_choose(fly->result.organ, request->seed), request->look,
                   lens->size, rays},
        .lens = *lens,
        .poses = poses,
        .axes = fly->result.axes,
        .seed = request->seed,
        .path_seed = request->course.seed,
        .varied_light =
            request->light ? request->light == VS_LIGHT_VARIED : request->mesh && !request->poses,
    };
    Rendering rendering = {&flight, fly->folder};
    VsJobItems items = {_("Rendering"), poses->len, g_get_num_processors(), write_frame,
                        &rendering};

    fly->result.frames = poses->len;
    return rays && vs_flight_begin(&flight, fly->folder, error) &&
           vs_job_spread(job, &vs_alone, &items, error) &&
           vs_flight_finish(&flight, fly->folder, error);
}

/* The small files come first, so that a mistake in one shows at once. */
static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Fly *fly = state;
    g_autoptr(GArray) given = NULL;
    VsLens lens;

    if (!choose_lens(&fly->request, &lens, error) ||
        (fly->request.poses && !(given = read_poses(&fly->request, error))))
        return FALSE;

    g_autoptr(VsWall) wall = make_wall(job, fly, error);

    if (!wall || !vs_job_may_continue(job, error))
        return FALSE;

    g_autoptr(GArray) poses =
        given ? place_poses(job, fly, wall, given, error) : find_poses(job, fly, wall, error);

    return poses && vs_job_may_continue(job, error) && render(job, fly, wall, &lens, poses, error);
}

static void free_fly(gpointer state)
{
    Fly *fly = state;

    g_free((char *)fly->request.mesh);
    g_free((char *)fly->request.poses);
    g_free((char *)fly->request.camera);
    g_free(fly->folder);
    g_free(fly);
}

static const VsJobKind kind = {run, free_fly};

VsJob *vs_fly_job_new(const VsFlyRequest *request, const char *folder)
{
    Fly *fly = g_new0(Fly, 1);

    fly->request = *request;
    fly->request.mesh = g_strdup(request->mesh);
    fly->request.poses = g_strdup(request->poses);
    fly->request.camera = g_strdup(request->camera);
    fly->folder = g_strdup(folder);
    return vs_job_new(&kind, fly);
}

const VsFlyResult *vs_fly_job_result(VsJob *job)
{
    return &((Fly *)vs_job_state(job, &kind))->result;
}
