/* Files of phases, and lists of frames. */
#include "app/video/listed.h"
#include "app/video/phases.h"
#include "tests/fuzz/target.h"

void vs_fuzz(GBytes *input)
{
    VsVideo video = {.path = (char *)"/videos/video01.mp4", .frames = 1000};
    VsClip clip = {.video = &video, .name = (char *)"video01"};
    g_autoptr(GPtrArray) clips = g_ptr_array_new(), problems = vs_video_problems_new();
    g_autofree char *text = g_strndup(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) phases = vs_phases_parse(text ? text : "", &error);

    g_assert_true((phases == NULL) == (error != NULL));
    g_ptr_array_add(clips, &clip);

    g_autoptr(GArray) listed =
        vs_listed_read(vs_fuzz_file(input), &(VsFootage){.clips = clips}, problems, NULL);
    const GArray *numbers = listed ? g_array_index(listed, VsListed, 0).numbers : NULL;

    for (guint i = 0; numbers && i < numbers->len; i++)
        g_assert_cmpuint(g_array_index(numbers, guint, i), <, video.frames);
}
