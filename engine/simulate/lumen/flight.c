#include "engine/simulate/lumen/flight.h"

#include "engine/simulate/dice.h"
#include "engine/simulate/folder.h"
#include "engine/simulate/noise.h"

static const VsLegendEntry CLASSES[VS_LUMEN_CLASS_COUNT] = {
    [VS_LUMEN_WALL] = {"wall", "#cc79a7"},
    [VS_LUMEN_OPENING] = {"opening", "#56b4e9"},
};

const char *vs_organ_name(VsOrgan organ)
{
    return organ == VS_ORGAN_COLON ? "colon" : "airway";
}

static void digest_array(GChecksum *digest, const GArray *array)
{
    g_checksum_update(digest, (const guchar *)array->data,
                      (gssize)array->len * g_array_get_element_size((GArray *)array));
}

gboolean vs_flight_begin(const VsFlight *flight, const char *folder, GError **error)
{
    const VsLens *lens = &flight->lens;
    const double optics[] = {lens->model, lens->fx, lens->fy, lens->cx, lens->cy};
    VsSimulation simulation = {VS_SCENE_LUMEN, flight->viewer.look, (int)flight->poses->len,
                               lens->size, flight->seed};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);

    digest_array(digest, flight->viewer.wall->mesh->points);
    digest_array(digest, flight->viewer.wall->mesh->triangles);
    digest_array(digest, flight->poses);
    g_checksum_update(digest, (const guchar *)optics, sizeof optics);
    g_checksum_update(digest, (const guchar *)lens->terms, sizeof lens->terms);

    g_autofree char *more = g_strdup_printf(
        ", \"path_seed\": %" G_GUINT64_FORMAT ", \"organ\": \"%s\", \"light\": \"%s\", "
        "\"axes\": \"%s\", \"geometry\": \"%s\"",
        flight->path_seed, vs_organ_name(flight->viewer.mucosa.organ),
        flight->varied_light ? "varied" : "steady", vs_axes_name(flight->axes),
        g_checksum_get_string(digest));

    return vs_simulation_check(&simulation, error) &&
           vs_simulated_folder_begin(&simulation, more, folder, error);
}

/* It drifts over some ten frames. */
static VsLamp vary_lamp(guint64 seed, int index)
{
    VsRandom random = vs_random_stream(seed, 0, "lamp");
    VsVec drift = vs_noise(vs_around(&random, vs_vec(index / 7.0f, 0, 0), vs_all(100)));

    return (VsLamp){exp2f(0.8f * drift[0]), exp2f(0.6f * drift[1]),
                    vs_vec(drift[2], drift[3], 0) * 0.5f};
}

gboolean vs_flight_write_frame(const VsFlight *flight, int index, const char *folder,
                               GError **error)
{
    VsRandom random = vs_random_stream(flight->path_seed, index, "sensor");
    VsLamp lamp = flight->varied_light ? vary_lamp(flight->path_seed, index) : VS_STEADY_LAMP;
    g_autoptr(VsSimulatedFrame) frame = vs_view_render(
        &flight->viewer, &g_array_index(flight->poses, VsPose, index), lamp, &random, error);

    return frame && vs_simulated_frame_write(frame, index, folder, error);
}

gboolean vs_flight_finish(const VsFlight *flight, const char *folder, GError **error)
{
    g_autofree char *mesh = g_build_filename(folder, "mesh.stl", NULL);

    return vs_mesh_write(flight->viewer.wall->mesh, flight->axes, mesh, error) &&
           vs_simulated_folder_finish(CLASSES, VS_LUMEN_CLASS_COUNT, &flight->lens, flight->poses,
                                      folder, error);
}
