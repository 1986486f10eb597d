/* Meshes as OBJ and STL files. */
#pragma once

#include "engine/simulate/lumen/mesh.h"

/* Where a patient's x and y point: to the left and back, or to the right and front. */
typedef enum { VS_AXES_UNKNOWN, VS_AXES_LPS, VS_AXES_RAS } VsAxes;

enum { VS_MESH_MOST_TRIANGLES = 20000000 };

/* "LPS" or "RAS". */
const char *vs_axes_name(VsAxes axes);

/* The triangles of all objects in a file, unwelded and in the file's unit. `axes` are those that
 * its header names, as 3D Slicer's do. Fails with VS_ERROR_BAD_INPUT if there are none. */
VsMesh *vs_mesh_read(const char *path, VsAxes *axes, GError **error);
/* As binary STL. */
gboolean vs_mesh_write(const VsMesh *mesh, VsAxes axes, const char *path, GError **error);
