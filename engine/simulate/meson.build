simulate_dep = declare_dependency(
  link_with: static_library(
    'verisim-simulate',
    files(
      'anatomy.c',
      'folder.c',
      'instrument.c',
      'laparoscopy.c',
      'material.c',
      'noise.c',
      'raster.c',
      'shade.c',
      'simulate.c',
      'tube.c',
    ),
    # Lets sqrtf() be one instruction. Results stay the same.
    c_args: '-fno-math-errno',
    dependencies: media_dep,
  ),
  dependencies: media_dep,
)
