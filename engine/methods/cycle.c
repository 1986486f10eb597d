#include "engine/methods/cycle.h"

#include "engine/losses/losses.h"

const VsAdversary vs_back_adversary = {"D_back", "gan_back", "d_real_back", "d_fake_back"};

static VsValue *translate(const VsGenerator *generator, VsValue *x, const GArray *taps,
                          VsValue **features)
{
    return taps ? vs_generator_translate(generator, x, taps, features) : vs_generate(generator, x);
}

VsTrip vs_round_trip(VsObjective *objective, const VsWay *way, VsShown from, const GArray *taps)
{
    VsTrip trip = {.translation.classes = from.classes};

    trip.translation.pixels = translate(way->there, from.pixels, taps, trip.features_there);
    vs_adversary_fool(way->adversary, objective, trip.translation);

    VsValue *returned = translate(way->back, trip.translation.pixels, taps, trip.features_back);

    vs_objective_add(objective, way->cycle, "lambda_cycle", 1.0F,
                     vs_absolute_error(returned, vs_stop_gradient(from.pixels)));
    return trip;
}
