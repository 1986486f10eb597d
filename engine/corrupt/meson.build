corrupt_dep = declare_dependency(
  link_with: static_library(
    'verisim-corrupt',
    files(
      'contrast.c',
      'corrupt.c',
      'defocus.c',
      'fog.c',
      'motion.c',
      'noise.c',
      'rows.c',
      'zoom.c',
    ),
    c_args: '-O3', # vectorises the loops over rows
    dependencies: base_dep,
  ),
  dependencies: base_dep,
)
