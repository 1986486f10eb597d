base_lib = static_library(
  'verisim-base',
  files('error.c', 'file.c', 'image.c', 'lens.c', 'memory.c', 'planes.c', 'random.c', 'resize.c', 'tensor-set.c'),
  c_args: '-O3', # vectorises the resampling loops
  include_directories: root_include,
  dependencies: [glib_dep, math_dep],
)
base_dep = declare_dependency(
  link_with: base_lib,
  include_directories: root_include,
  dependencies: [glib_dep, math_dep],
)
