/* For the trainer, which translates with weights that it keeps. */
#pragma once

#include "engine/nets/generator.h"
#include "engine/translate/translator.h"

/* `store` must outlive the translator. */
VsTranslator *vs_translator_new_on(VsStore *store, const VsGenerator *generator, VsSize scale);
