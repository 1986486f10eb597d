subdir('base')
subdir('corrupt')
subdir('media')
subdir('simulate')
subdir('metrics')
subdir('ops')
subdir('splat')
subdir('backends/cpu')

subdir('backends/mpi')
nvcc = find_program('nvcc', required: get_option('cuda'))
if nvcc.found()
  subdir('backends/cuda')
endif

# The core needs GLib alone, so that it can go wherever a back end does.
core_lib = static_library(
  'verisim-core',
  ops_sources,
  splat_sources,
  files(
    'distortion/calibration.c',
    'distortion/cells.c',
    'distortion/combine.c',
    'distortion/distortion.c',
    'distortion/openings.c',
    'distortion/probe.c',
    'distortion/rivals.c',
    'distortion/structure.c',
    'graph/arena.c',
    'graph/differentiate.c',
    'graph/fuse.c',
    'graph/graph.c',
    'graph/place.c',
    'graph/program.c',
    'graph/schedule.c',
    'graph/store.c',
    'losses/adversarial.c',
    'losses/distance.c',
    'losses/ms-ssim.c',
    'losses/patch-nce.c',
    'losses/segmentation.c',
    'losses/self-similarity.c',
    'losses/structure-consistency.c',
    'methods/adversary.c',
    'methods/contrastive.c',
    'methods/cycle.c',
    'methods/cyclegan.c',
    'methods/distancegan.c',
    'methods/features.c',
    'methods/gcgan.c',
    'methods/local-global.c',
    'methods/mask.c',
    'methods/method.c',
    'methods/negcut.c',
    'methods/objective.c',
    'methods/patches.c',
    'methods/recipe.c',
    'methods/sesim.c',
    'methods/setting-table.c',
    'methods/settings.c',
    'methods/terms.c',
    'metrics/confusion.c',
    'metrics/feature-net.c',
    'metrics/fidelity.c',
    'metrics/interval.c',
    'metrics/look.c',
    'metrics/significance.c',
    'nets/deeplab.c',
    'nets/dense-head.c',
    'nets/dino.c',
    'nets/discriminator.c',
    'nets/generator.c',
    'nets/heads.c',
    'nets/inception.c',
    'nets/model-file.c',
    'nets/normed.c',
    'nets/parameters.c',
    'nets/resnet.c',
    'nets/vgg.c',
    'perceive/encoder.c',
    'perceive/observer.c',
    'retrieve/place.c',
    'retrieve/rings.c',
    'segment/depth.c',
    'segment/model.c',
    'segment/patchwork.c',
    'segment/trainer.c',
    'train/estimate.c',
    'train/extract.c',
    'train/fit.c',
    'train/frame-cache.c',
    'train/loader.c',
    'train/rewind.c',
    'train/term-probe.c',
    'train/trainer.c',
    'translate/bands.c',
    'translate/translator.c',
  ),
  c_args: '-O3', # vectorises the loops over the host's pictures
  dependencies: base_dep,
)

device_lib = static_library(
  'verisim-device',
  'backends/device.c',
  c_args: '-DVS_CUDA_MODULE="@0@"'.format(nvcc.found() ? cuda_module.full_path() : ''),
  dependencies: [base_dep, cpu_dep, gmodule_dep],
)

engine_dep = declare_dependency(
  link_with: [core_lib, device_lib],
  dependencies: [base_dep, cpu_dep, gmodule_dep],
)
