#include "tests/simulate/flown.h"

#include "engine/media/mask-file.h"

Matrix pose_of(const char *folder, int frame)
{
    g_autofree char *text = NULL;
    Matrix pose;

    g_assert_true(g_file_get_contents(text_of("%s/poses.csv", folder), &text, NULL, NULL));

    char *next = strstr(text, text_of("\n%06d,", frame));

    g_assert_nonnull(next);
    for (int i = 0; i < 12; i++)
        pose.rows[i / 4][i % 4] = g_ascii_strtod(strchr(next, ',') + 1, &next);
    return pose;
}

const VsMask *map_of(const char *folder, const char *kind, int frame)
{
    VsMask *map = vs_mask_read(text_of("%s/%s/%06d.png", folder, kind, frame), NULL, NULL);

    g_assert_nonnull(map);
    g_test_queue_destroy((GDestroyNotify)vs_mask_unref, map);
    return map;
}

void place_pixels(const char *folder, int frame, void (*visit)(const double place[3]))
{
    JsonObject *camera = json_at(text_of("%s/camera.json", folder));
    const VsMask *depth = map_of(folder, "depth", frame);
    const Matrix pose = pose_of(folder, frame);
    const double fx = json_object_get_double_member(camera, "fx");
    const double fy = json_object_get_double_member(camera, "fy");
    const double cx = json_object_get_double_member(camera, "cx");
    const double cy = json_object_get_double_member(camera, "cy");

    for (int i = 0; i < depth->width * depth->height; i++) {
        int x = i % depth->width, y = i / depth->width;
        double z = depth->values[i] * 0.01, place[3];

        for (int axis = 0; axis < 3; axis++) {
            const double *row = pose.rows[axis];

            place[axis] = z * (row[0] * (x - cx) / fx + row[1] * (y - cy) / fy + row[2]) + row[3];
        }
        visit(place);
    }
}
