/* The stripping of metadata from depth maps. */
#include "engine/media/float-map.h"
#include "engine/media/png-direct.h"
#include "tests/fuzz/target.h"

void vs_fuzz(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bare = NULL;
    g_autoptr(GBytes) png = vs_png_strip(input, TRUE);
    const char *extension = NULL;
    const gboolean read = vs_float_map_read_bare(vs_fuzz_file(input), &bare, &extension, &error);

    g_assert_true(read == (error == NULL));
}
