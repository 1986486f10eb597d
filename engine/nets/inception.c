#include "engine/nets/inception.h"

#define EPSILON 1e-3F

typedef enum { SAME, VALID, HALVING } Fit;

typedef struct {
    int channels, height, width;
    Fit fit;
} Unit;

typedef struct {
    VsNormedNet net;
    const char *prefix; /* of its units' names */
} Module;

#define POINT(channels) {channels, 1, 1, SAME}
#define SQUARE(channels, side) {channels, side, side, SAME}
#define ACROSS(channels, length) {channels, 1, length, SAME}
#define DOWN(channels, length) {channels, length, 1, SAME}
#define HALVE(channels) {channels, 3, 3, HALVING}
#define BRANCH(module, name, x, ...) branch(module, name, x, (const Unit[]){__VA_ARGS__, {0}})
#define JOIN(...) join((VsValue *const[]){__VA_ARGS__, NULL})

static VsValue *unit(const Module *module, const char *name, VsValue *x, Unit of)
{
    g_autofree char *convolution = g_strconcat(module->prefix, name, ".conv", NULL);
    g_autofree char *norm = g_strconcat(module->prefix, name, ".bn", NULL);
    VsValue *filter = vs_normed_filter(&module->net, x->graph, convolution,
                                       (VsShape){of.channels, of.height, of.width, x->shape.c});

    x = of.fit == SAME ? vs_convolve_same(x, filter, NULL, 1)
                       : vs_convolve(x, filter, NULL, of.fit == HALVING ? 2 : 1, 0);
    return vs_normed_norm(&module->net, norm, x, NULL, TRUE);
}

/* Its units are numbered if there are several. */
static VsValue *branch(const Module *module, const char *name, VsValue *x, const Unit *units)
{
    for (int i = 0; units[i].channels > 0; i++) {
        g_autofree char *numbered = g_strdup_printf("%s_%d", name, i + 1);

        x = unit(module, units[1].channels > 0 ? numbered : name, x, units[i]);
    }
    return x;
}

static VsValue *join(VsValue *const *branches)
{
    VsValue *joined = *branches;

    while (*++branches)
        joined = vs_join(joined, *branches);
    return joined;
}

static VsValue *mix_squares(const Module *in, VsValue *x, int pooled)
{
    VsValue *point = BRANCH(in, "branch1x1", x, POINT(64));
    VsValue *wide = BRANCH(in, "branch5x5", x, POINT(48), SQUARE(64, 5));
    VsValue *twice = BRANCH(in, "branch3x3dbl", x, POINT(64), SQUARE(96, 3), SQUARE(96, 3));
    VsValue *pool = BRANCH(in, "branch_pool", vs_window_mean(x, 1, 1), POINT(pooled));

    return JOIN(point, wide, twice, pool);
}

static VsValue *halve_squares(const Module *in, VsValue *x)
{
    VsValue *once = BRANCH(in, "branch3x3", x, HALVE(384));
    VsValue *twice = BRANCH(in, "branch3x3dbl", x, POINT(64), SQUARE(96, 3), HALVE(96));

    return JOIN(once, twice, vs_window_max(x, 2, 0));
}

static VsValue *mix_lines(const Module *in, VsValue *x, int inner)
{
    VsValue *point = BRANCH(in, "branch1x1", x, POINT(192));
    VsValue *once = BRANCH(in, "branch7x7", x, POINT(inner), ACROSS(inner, 7), DOWN(192, 7));
    VsValue *twice = BRANCH(in, "branch7x7dbl", x, POINT(inner), DOWN(inner, 7), ACROSS(inner, 7),
                            DOWN(inner, 7), ACROSS(192, 7));
    VsValue *pool = BRANCH(in, "branch_pool", vs_window_mean(x, 1, 1), POINT(192));

    return JOIN(point, once, twice, pool);
}

static VsValue *halve_lines(const Module *in, VsValue *x)
{
    VsValue *square = BRANCH(in, "branch3x3", x, POINT(192), HALVE(320));
    VsValue *lines =
        BRANCH(in, "branch7x7x3", x, POINT(192), ACROSS(192, 7), DOWN(192, 7), HALVE(192));

    return JOIN(square, lines, vs_window_max(x, 2, 0));
}

static VsValue *fork_lines(const Module *in, const char *across, const char *down, VsValue *x)
{
    VsValue *first = BRANCH(in, across, x, ACROSS(384, 3));

    return vs_join(first, BRANCH(in, down, x, DOWN(384, 3)));
}

static VsValue *mix_forks(const Module *in, VsValue *x, VsValue *pooled)
{
    VsValue *point = BRANCH(in, "branch1x1", x, POINT(320));
    VsValue *once =
        fork_lines(in, "branch3x3_2a", "branch3x3_2b", BRANCH(in, "branch3x3_1", x, POINT(384)));
    VsValue *twice = fork_lines(in, "branch3x3dbl_3a", "branch3x3dbl_3b",
                                BRANCH(in, "branch3x3dbl", x, POINT(448), SQUARE(384, 3)));
    VsValue *pool = BRANCH(in, "branch_pool", pooled, POINT(192));

    return JOIN(point, once, twice, pool);
}

void vs_inception(const char *block, VsValue *x, VsValue *maps[VS_INCEPTION_DEPTHS])
{
    const VsNormedNet net = {.block = block, .epsilon = EPSILON};
    const Module stem = {net, "Conv2d_"};

    x = BRANCH(&stem, "1a_3x3", x, HALVE(32));
    x = BRANCH(&stem, "2a_3x3", x, {32, 3, 3, VALID});
    x = maps[0] = vs_window_max(BRANCH(&stem, "2b_3x3", x, SQUARE(64, 3)), 2, 0);
    x = BRANCH(&stem, "3b_1x1", x, POINT(80));
    x = maps[1] = vs_window_max(BRANCH(&stem, "4a_3x3", x, {192, 3, 3, VALID}), 2, 0);

    x = mix_squares(&(Module){net, "Mixed_5b."}, x, 32);
    x = mix_squares(&(Module){net, "Mixed_5c."}, x, 64);
    x = mix_squares(&(Module){net, "Mixed_5d."}, x, 64);
    x = halve_squares(&(Module){net, "Mixed_6a."}, x);
    x = mix_lines(&(Module){net, "Mixed_6b."}, x, 128);
    x = mix_lines(&(Module){net, "Mixed_6c."}, x, 160);
    x = mix_lines(&(Module){net, "Mixed_6d."}, x, 160);
    x = maps[2] = mix_lines(&(Module){net, "Mixed_6e."}, x, 192);

    x = halve_lines(&(Module){net, "Mixed_7a."}, x);
    x = mix_forks(&(Module){net, "Mixed_7b."}, x, vs_window_mean(x, 1, 1));
    /* The standard weights were trained with a maximum here, where Inception-v3 has a mean. */
    maps[3] = mix_forks(&(Module){net, "Mixed_7c."}, x, vs_window_max(x, 1, 1));
}
