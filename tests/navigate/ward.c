#include "tests/navigate/ward.h"

#include "tests/support/stand-ins.h"

void put_poses(const char *folder, double ahead, double further)
{
    const char *table = "frame,r11,r12,r13,x,r21,r22,r23,y,r31,r32,r33,z\n";

    for (int i = 0; i < PATH_FRAMES; i++)
        table = text_of("%s%06d,1,0,0,0,0,1,0,0,0,0,1,%g\n", table, i,
                        (STEP_MM * i) + ahead + (i % 4 == 0 ? further : 0));
    put_file(text_of("%s/poses.csv", folder), table, -1);
}

void make_path(const char *folder, int seed)
{
    SUCCEED("simulate", "--out", folder, "--size", "48x40", "--count", text_of("%d", PATH_FRAMES),
            "--seed", text_of("%d", seed));
    put_poses(folder, 0, 0);
    put_file(text_of("%s/mesh.stl", folder), text_of("solid %d\nendsolid\n", seed), -1);
}

void make_ward(void)
{
    vs_test_stand_in("resnet18");
    make_path("ct", 1);
    SUCCEED("simulate", "--out", "scope", "--look", "camera", "--size", "48x40", "--count", "2");
    SUCCEED("new", "study", "--synthetic", "ct", "--real", "scope");
    TRAIN("a", "--direction", "to-virtual", "--method", "cut", "--steps", "1");
}

const char *content_of(const char *path)
{
    g_autofree char *content = NULL;

    g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
    return text_of("%s", content);
}
