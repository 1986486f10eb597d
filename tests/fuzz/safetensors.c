/* The safetensors reader, behind the check of a weight file's kind. */
#include "engine/media/weights.h"
#include "tests/fuzz/target.h"

void vs_fuzz(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VsTensorSet) set = vs_weights_read(vs_fuzz_file(input), &error);

    g_assert_true((set == NULL) == (error != NULL));
}
