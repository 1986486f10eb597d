#include "engine/perceive/encoder.h"

#include "engine/nets/model-file.h"

VsValue *vs_observe_encoder(VsValue *picture, const VsTensorSet *model, GError **error)
{
    VsGenerator generator;
    VsSize scale;

    if (!vs_model_import(picture->graph->store, model, &generator, &scale, error))
        return NULL;

    const VsGenerator first = vs_generator_stage(&generator, 0);
    const int end = first.first_block + ((first.layout.blocks + 1) / 2);

    return vs_cast(vs_generator_layers(&first, 0, end, picture), VS_F32);
}
