base_lib = static_library(
  'verisim-base',
  files('error.c', 'random.c', 'tensor-set.c'),
  include_directories: root_include,
  dependencies: [glib_dep, math_dep],
)
base_dep = declare_dependency(
  link_with: base_lib,
  include_directories: root_include,
  dependencies: [glib_dep, math_dep],
)
