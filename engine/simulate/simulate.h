/* Renders surgical scenes with exact masks, depth and camera poses. A frame depends only on the
 * options and its index, so frames may be rendered in any order, on any number of threads.
 *
 * A dataset is made by vs_simulation_begin(), then vs_simulation_write_frame() for every index
 * below `count`, then vs_simulation_finish(). docs/simulate.md describes the files. */
#pragma once

#include "engine/base/image.h"

/* A lumen is rendered through lumen/flight.h, and not by the functions here. */
typedef enum { VS_SCENE_LAPAROSCOPY, VS_SCENE_LUMEN } VsScene;

typedef enum {
    VS_LOOK_PLAIN,  /* what a simulator draws */
    VS_LOOK_CAMERA, /* stands in for real frames: texture, highlights, noise, the scope's border */
} VsLook;

typedef struct {
    VsScene scene;
    VsLook look;
    int count;
    VsSize size;
    guint64 seed;
} VsSimulation;

#define VS_SIMULATION_DEFAULTS                                                                     \
    ((VsSimulation){VS_SCENE_LAPAROSCOPY, VS_LOOK_PLAIN, 50, {448, 256}, 0})

/* The values in a mask. */
typedef enum {
    VS_CLASS_WALL,
    VS_CLASS_LIVER,
    VS_CLASS_FAT,
    VS_CLASS_GALLBLADDER,
    VS_CLASS_INSTRUMENT,
    VS_CLASS_COUNT,
} VsSimulatedClass;

enum { VS_CLASS_OUTSIDE_SCOPE = 255 };

/* A pinhole, in pixels. The centre of the top left pixel is (0, 0). */
typedef struct {
    float focal, centre_x, centre_y;
} VsPinhole;

/* Camera to world, in millimetres. The camera's x points right, y down and z ahead. */
typedef struct {
    float rotation[3][3];
    float position[3];
} VsPose;

typedef struct {
    VsImage *image;
    VsMask *mask;
    float *depth; /* millimetres along the camera's z for each pixel; 0 outside the scope */
    VsPinhole pinhole;
    VsPose pose;
} VsSimulatedFrame;

/* The names of the command line. */
const char *vs_scene_name(VsScene scene);
const char *vs_look_name(VsLook look);

/* These three fail with VS_ERROR_INVALID_SETTING. */
gboolean vs_scene_parse(const char *name, VsScene *scene, GError **error);
gboolean vs_look_parse(const char *name, VsLook *look, GError **error);
gboolean vs_simulation_check(const VsSimulation *simulation, GError **error);

VsSimulatedFrame *vs_simulation_render(const VsSimulation *simulation, int index, GError **error);
void vs_simulated_frame_free(VsSimulatedFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSimulatedFrame, vs_simulated_frame_free)

/* Checks the options, and makes `folder` and its subfolders. So that nothing is overwritten, a
 * folder that holds files is refused, unless they are from this very simulation. */
gboolean vs_simulation_begin(const VsSimulation *simulation, const char *folder, GError **error);
/* Renders one frame into images/, masks/ and depth/. Safe to call from several threads. */
gboolean vs_simulation_write_frame(const VsSimulation *simulation, int index, const char *folder,
                                   GError **error);
/* Writes what belongs to the whole dataset: classes.json, camera.json and poses.csv. */
gboolean vs_simulation_finish(const VsSimulation *simulation, const char *folder, GError **error);
