#include "engine/simulate/lumen/steering.h"

#include "engine/base/error.h"
#include "engine/simulate/dice.h"
#include "engine/simulate/noise.h"
#include "engine/simulate/raster.h"

#include <glib/gi18n-lib.h>

/* The part of a route that is flown. */
typedef struct {
    const VsRoute *route;
    float from, length;
    VsVec habit; /* where in the noise its unsteadiness is taken from */
} Leg;

static VsPose pose_at(const VsWall *wall, const Leg *leg, float distance, float most_roll)
{
    VsWaypoint here = vs_route_at(leg->route, distance);
    VsVec target = vs_route_at(leg->route, distance + 1.5f * here.clearance + 3).place;
    VsVec along = vs_unit(target - here.place), up = vs_across(here.up, along);
    VsVec right = vs_cross(along, up);
    float phase = distance / (1.6f * wall->calibre);
    VsVec sway = vs_noise(leg->habit + vs_vec(phase, 0, 0));
    float roll = most_roll * sinf(0.6f * phase + leg->habit[0] + 0.5f * sway[0] * sway[2]);
    /* Staying in the empty ball around the route is what keeps the camera inside the wall. */
    float room = vs_tracer_clearance(wall->tracer, here.place, INFINITY, NULL);
    VsCamera camera = {.position = here.place + vs_limit((right * sway[0] + up * sway[1]) *
                                                             (0.5f * here.clearance),
                                                         0.5f * room)};

    camera.ahead = vs_unit(along + (right * sway[2] + up * sway[3]) * 0.3f);
    camera.down = vs_turn(-vs_across(up, camera.ahead), camera.ahead, roll);
    camera.right = vs_cross(camera.down, camera.ahead);
    return vs_camera_pose(&camera);
}

static Leg plan_leg(const GPtrArray *routes, guint number, const VsCourse *course)
{
    const VsRoute *route = routes->pdata[number];
    VsRandom random = vs_random_stream(course->seed, number, "steering");
    float before_fork = route->fork - vs_route_at(route, route->fork).clearance;
    float from = course->branch == VS_ALL_BRANCHES ? MAX(before_fork, 0) : course->from;

    return (Leg){route, from, MIN(course->to, route->length) - from,
                 vs_around(&random, vs_all(0), vs_all(100))};
}

static gboolean check_course(const GPtrArray *routes, const VsCourse *course, GError **error)
{
    if (course->branch == VS_ALL_BRANCHES)
        return TRUE;
    if ((guint)course->branch > routes->len)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("There is no branch %d; the last that the scope reaches is %u"),
                       course->branch, routes->len);

    const VsRoute *route = routes->pdata[course->branch - 1];

    return course->from < MIN(course->to, route->length) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The stretch from %g mm is empty: it ends at %.1f mm"), course->from,
                   MIN(course->to, route->length));
}

GArray *vs_steer_along(const VsWall *wall, const GPtrArray *routes, const VsCourse *course,
                       guint *visited, GError **error)
{
    gboolean all = course->branch == VS_ALL_BRANCHES;
    guint first = all ? 0 : course->branch - 1, legs = all ? routes->len : 1;
    double total = 0, flown = 0;

    if (!check_course(routes, course, error))
        return NULL;
    if (course->count > 0)
        legs = MIN(legs, (guint)course->count);
    for (guint i = 0; i < legs; i++)
        total += plan_leg(routes, first + i, course).length;

    double wanted = course->count > 0 ? course->count : MAX(round(total / course->step), legs);
    VsSimulation limits = VS_SIMULATION_DEFAULTS;

    limits.count = (int)MIN(wanted, G_MAXINT);
    if (!vs_simulation_check(&limits, error))
        return NULL;

    GArray *poses = g_array_new(FALSE, FALSE, sizeof(VsPose));

    for (guint i = 0; i < legs; i++) {
        Leg leg = plan_leg(routes, first + i, course);

        flown += leg.length;

        guint frames = i + 1 + (guint)round((wanted - legs) * flown / total) - poses->len;

        for (guint j = 1; j <= frames; j++) {
            VsPose pose =
                pose_at(wall, &leg, leg.from + leg.length * j / frames, course->roll * VS_PI / 180);

            g_array_append_val(poses, pose);
        }
    }
    *visited = legs;
    return poses;
}
