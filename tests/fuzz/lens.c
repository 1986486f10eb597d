/* Calibrations, and the lenses that they describe. */
#include "app/datasets/lens-file.h"
#include "tests/fuzz/target.h"

void vs_fuzz(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    VsLens lens;
    double ray[3], pixel[2];
    const gboolean read = vs_lens_read(vs_fuzz_file(input), &lens, &error);

    g_assert_true(read == (error == NULL));
    if (read && vs_lens_ray(&lens, 0, 0, ray))
        vs_lens_project(&lens, ray, pixel);
}
