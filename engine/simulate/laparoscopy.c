#include "engine/simulate/laparoscopy.h"

/* What makes the class shares of the two looks differ: a simulator surveys the field, while a
 * surgeon works close up, with more instruments, on patients with more fat. */
typedef struct {
    float nearest, farthest; /* the scope's distance from what it aims at */
    float least_fatness;
    float instrument_chance;
} Habits;

static const Habits HABITS[] = {
    [VS_LOOK_PLAIN] = {100, 170, 0, 0.75f},
    [VS_LOOK_CAMERA] = {55, 125, 0.3f, 0.92f},
};

static const float LENS_CLEARANCE = 24;

VsRandom vs_frame_stream(const VsSimulation *simulation, int index, const char *purpose)
{
    return vs_random_stream(simulation->seed,
                            (guint64)index * G_N_ELEMENTS(HABITS) + simulation->look, purpose);
}

static VsCamera choose_camera(VsRandom *random, const VsAnatomy *anatomy, const Habits *habits,
                              VsSize size)
{
    float distance = vs_between(random, habits->nearest, habits->farthest);
    /* From afar the whole gallbladder is framed, and from near its neck. */
    VsVec interest =
        vs_mix(anatomy->neck, anatomy->body, 0.25f + 0.55f * vs_ramp(55, 140, distance));
    VsVec target = vs_around(random, interest + vs_vec(5, 0, 0), vs_vec(20, 9, 0));
    VsVec to_scope = vs_unit(vs_around(random, vs_vec(0.03f, 0.22f, 1), vs_vec(0.4f, 0.2f, 0)));
    float roll = vs_between(random, -0.3f, 0.3f);

    return vs_camera_aim(target + to_scope * distance, target, roll, 80 * VS_PI / 180, size);
}

static float distance_to_shaft(const VsInstrument *instrument, VsVec point)
{
    VsVec offset = point - instrument->tip;

    return vs_length(offset - instrument->to_port * MAX(vs_dot(offset, instrument->to_port), 0));
}

static VsInstrument *add_instrument(VsLaparoscopy *scene, VsRandom *random, VsInstrumentKind kind,
                                    VsVec tip, VsVec to_port)
{
    VsInstrument *instrument = &scene->instruments[scene->instrument_count++];

    *instrument = (VsInstrument){.kind = kind, .tip = tip};
    instrument->to_port = vs_unit(vs_around(random, to_port, vs_vec(0.1f, 0.3f, 0.15f)));
    while (distance_to_shaft(instrument, scene->camera.position) < LENS_CLEARANCE)
        instrument->to_port = vs_unit(instrument->to_port + scene->camera.ahead * 0.1f);
    /* A surgeon turns the tip so that its shape can be seen. */
    instrument->roll = vs_between(random, -1, 1);
    instrument->roll += vs_chance(random, 0.5f) ? VS_PI : 0;
    instrument->opening = vs_between(random, 0.06f, 0.2f);
    return instrument;
}

/* The four-port technique: one grasper pushes the fundus up, a second draws Hartmann's pouch
 * aside, and the working instrument comes from below the breastbone. */
static void choose_instruments(VsLaparoscopy *scene, VsRandom *random, const Habits *habits)
{
    static const VsInstrumentKind working[] = {
        VS_INSTRUMENT_HOOK,      VS_INSTRUMENT_HOOK,         VS_INSTRUMENT_HOOK, VS_INSTRUMENT_HOOK,
        VS_INSTRUMENT_DISSECTOR, VS_INSTRUMENT_DISSECTOR,    VS_INSTRUMENT_HOOK, VS_INSTRUMENT_HOOK,
        VS_INSTRUMENT_IRRIGATOR, VS_INSTRUMENT_CLIP_APPLIER,
    };
    VsAnatomy *anatomy = &scene->anatomy;

    add_instrument(scene, random, VS_INSTRUMENT_GRASPER, anatomy->fundus + vs_vec(3, -2, -1),
                   vs_vec(-1, -0.05f, 0.75f));

    if (vs_chance(random, habits->instrument_chance)) {
        const VsInstrument *grasper = add_instrument(scene, random, VS_INSTRUMENT_GRASPER,
                                                     anatomy->pinch, vs_vec(-1, -0.05f, 0.95f));

        anatomy->pull = grasper->to_port * vs_between(random, 6, 10);
    }

    if (vs_chance(random, habits->instrument_chance)) {
        VsInstrumentKind kind = working[vs_random_below(random, G_N_ELEMENTS(working))];
        VsVec tip = vs_around(random, anatomy->neck + vs_vec(9, 3, 13), vs_vec(5, 7, 3));
        VsInstrument *instrument =
            add_instrument(scene, random, kind, tip, vs_vec(1, 0.25f, 0.85f));

        instrument->opening = vs_between(random, 0, 0.4f);
    }
}

VsLaparoscopy vs_laparoscopy_choose(const VsSimulation *simulation, int index)
{
    const Habits *habits = &HABITS[simulation->look];
    VsRandom random = vs_frame_stream(simulation, index, "laparoscopy");
    VsLaparoscopy scene = {.anatomy = vs_anatomy_choose(&random, habits->least_fatness)};

    scene.camera = choose_camera(&random, &scene.anatomy, habits, simulation->size);
    choose_instruments(&scene, &random, habits);
    return scene;
}

VsRaster *vs_laparoscopy_draw(const VsLaparoscopy *scene, VsSize size, GError **error)
{
    VsRaster *raster = vs_raster_new(size, &scene->camera, error);

    if (!raster)
        return NULL;
    for (int i = 0; i < scene->instrument_count; i++)
        vs_instrument_draw(&scene->instruments[i], raster);
    vs_anatomy_draw(&scene->anatomy, raster);
    return raster;
}
