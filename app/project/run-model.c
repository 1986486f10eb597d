#include "app/project/run-model.h"

#include "app/project/run-checkpoints.h"
#include "engine/media/weights.h"
#include "engine/train/extract.h"

gboolean vs_run_extract_model(const VsRunRecord *record, const char *run_folder, int step,
                              const char *path, GError **error)
{
    g_autoptr(VsSettings) settings = vs_run_settings_at(record, step - 1);
    g_autoptr(VsTensorSet) state = vs_settings_check(settings, error)
                                       ? vs_checkpoint_read_step(run_folder, step, error)
                                       : NULL;
    g_autoptr(VsTensorSet) model = state ? vs_model_extract(settings, state, error) : NULL;

    return model && vs_weights_write(model, path, error);
}
