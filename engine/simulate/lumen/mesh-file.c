#include "engine/simulate/lumen/mesh-file.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glib/gi18n-lib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30, HEADER_SEARCH = 1024 };
enum { STL_TITLE = 80, STL_HEADER = 84, STL_RECORD = 50 };

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

const char *vs_axes_name(VsAxes axes)
{
    return axes == VS_AXES_RAS ? "RAS" : "LPS";
}

static VsAxes find_axes(const char *content, gsize size)
{
    for (VsAxes axes = VS_AXES_LPS; axes <= VS_AXES_RAS; axes++) {
        g_autofree char *mark = g_strconcat("SPACE=", vs_axes_name(axes), NULL);

        if (memmem(content, MIN(size, HEADER_SEARCH), mark, strlen(mark)))
            return axes;
    }
    return VS_AXES_UNKNOWN;
}

static gboolean fail_as_empty(GError **error)
{
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("The mesh is empty: it has no triangles"));
}

/* Assimp says the same of an STL file that is empty, cut short or something else. */
static gboolean check_stl(const char *content, gsize size, GError **error)
{
    guint32 promised = 0;

    if (size >= STL_HEADER)
        memcpy(&promised, content + STL_TITLE, sizeof promised);
    if (!memchr(content, '\0', MIN(size, STL_HEADER)))
        return memmem(content, size, "vertex", 6) || !memmem(content, size, "solid", 5) ||
               fail_as_empty(error);
    if (promised == 0)
        return fail_as_empty(error);
    return size == STL_HEADER + (gsize)promised * STL_RECORD ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("It is damaged or cut short: it announces %u triangles and has room for %u"),
                   promised, (guint)((size - STL_HEADER) / STL_RECORD));
}

static gboolean add_part(VsMesh *mesh, const struct aiMesh *part, GError **error)
{
    guint32 first = mesh->points->len;

    if (mesh->triangles->len + part->mNumFaces > VS_MESH_MOST_TRIANGLES)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("It has more than %d triangles"),
                       VS_MESH_MOST_TRIANGLES);
    for (guint i = 0; i < part->mNumVertices; i++) {
        VsVec point = vs_vec(part->mVertices[i].x, part->mVertices[i].y, part->mVertices[i].z);

        if (!isfinite(vs_length(point)))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("It has a point whose coordinates are not finite"));
        vs_mesh_add_point(mesh, point);
    }
    for (guint i = 0; i < part->mNumFaces; i++) {
        const unsigned *corners = part->mFaces[i].mIndices;

        if (part->mFaces[i].mNumIndices == 3)
            vs_mesh_add_triangle(mesh, first + corners[0], first + corners[1], first + corners[2]);
    }
    return TRUE;
}

static gboolean import(VsMesh *mesh, const char *content, gsize size, const char *format,
                       GError **error)
{
    gboolean is_stl = g_str_equal(format, "stl");

    if (size > 3 && memcmp(content, "\xef\xbb\xbf", 3) == 0)
        return import(mesh, content + 3, size - 3, format, error);
    if (size == 0 || !(is_stl || memmem(content, size, "f ", 2) || memmem(content, size, "f\t", 2)))
        return fail_as_empty(error);
    if (is_stl && !check_stl(content, size, error))
        return FALSE;

    const struct aiScene *scene = aiImportFileFromMemory(
        content, size, aiProcess_ValidateDataStructure | (is_stl ? 0 : aiProcess_Triangulate),
        format);
    gboolean read = scene || vs_fail(error, VS_ERROR_BAD_INPUT, _("It is no readable mesh: %s"),
                                     vs_file_label(aiGetErrorString()));

    for (guint i = 0; scene && read && i < scene->mNumMeshes; i++)
        read = add_part(mesh, scene->mMeshes[i], error);
    aiReleaseImport(scene);
    return read && (mesh->triangles->len > 0 || fail_as_empty(error));
}

VsMesh *vs_mesh_read(const char *path, VsAxes *axes, GError **error)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *format = g_ascii_strdown(dot ? dot + 1 : "", -1);
    g_autoptr(GBytes) bytes = vs_file_read(path, LARGEST_FILE, error);
    g_autoptr(VsMesh) mesh = vs_mesh_new();

    if (!bytes)
        return NULL;

    gsize size = 0;
    const char *content = g_bytes_get_data(bytes, &size);

    if (!g_str_equal(format, "obj") && !g_str_equal(format, "stl")) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("Meshes are read from .obj and .stl files"));
    } else if (import(mesh, content, size, format, error)) {
        *axes = find_axes(content, size);
        return g_steal_pointer(&mesh);
    }
    vs_file_blame(path, error);
    return NULL;
}

gboolean vs_mesh_write(const VsMesh *mesh, VsAxes axes, const char *path, GError **error)
{
    guint32 count = mesh->triangles->len;
    gsize size = STL_HEADER + (gsize)count * STL_RECORD;
    g_autoptr(GArray) zeros = g_array_new(FALSE, TRUE, 1);
    char *content = g_array_set_size(zeros, size)->data;

    g_snprintf(content, STL_TITLE, "Verisim mesh in mm. SPACE=%s", vs_axes_name(axes));
    memcpy(content + STL_TITLE, &count, sizeof count);
    for (gsize i = 0; i < count; i++) {
        const VsVec record[] = {vs_unit(vs_mesh_face(mesh, i)), vs_mesh_corner(mesh, i, 0),
                                vs_mesh_corner(mesh, i, 1), vs_mesh_corner(mesh, i, 2)};

        for (gsize j = 0; j < G_N_ELEMENTS(record); j++)
            memcpy(content + STL_HEADER + i * STL_RECORD + j * sizeof(float[3]), &record[j],
                   sizeof(float[3]));
    }
    return vs_file_write(path, content, size, error);
}
