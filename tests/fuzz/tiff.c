/* The unpacking of TIFF samples, as a picture and as a mask. */
#include "engine/media/image-file.h"
#include "engine/media/mask-file.h"
#include "tests/fuzz/target.h"

void vs_fuzz(GBytes *input)
{
    const char *path = vs_fuzz_file(input);
    g_autoptr(GError) error = NULL;
    g_autoptr(VsImage) image = vs_image_read(path, &error);
    g_autoptr(VsMask) mask = vs_mask_read(path, NULL, NULL);

    g_assert_true((image == NULL) == (error != NULL));
}
