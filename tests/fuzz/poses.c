/* Tables of poses, in each form. */
#include "app/datasets/poses.h"
#include "tests/fuzz/target.h"

#include <math.h>

void vs_fuzz(GBytes *input)
{
    g_auto(GStrv) lines = vs_span_lines(vs_span_of(input));
    g_autoptr(GArray) numbers = vs_numbers_parse(lines);

    for (int variant = 0; variant < 6; variant++) {
        VsPoseStyle style = {variant / 2, 10, variant % 2};
        VsBadPoses bad;
        g_autoptr(GHashTable) poses =
            vs_poses_parse(lines, variant % 2 ? lines : NULL, style, &bad);
        g_autoptr(GPtrArray) all = g_hash_table_get_values_as_ptr_array(poses);

        g_assert_cmpuint(all->len + bad.count, <=, g_strv_length(lines));
        for (guint i = 0; i < all->len * VS_POSE_NUMBERS; i++)
            g_assert_true(
                isfinite(((double *)all->pdata[i / VS_POSE_NUMBERS])[i % VS_POSE_NUMBERS]));
    }
}
