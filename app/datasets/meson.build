gio_dep = dependency('gio-2.0', include_type: 'system')
datasets_libraries = [media_dep, gio_dep, json_dep, math_dep]

datasets_lib = static_library(
  'verisim-datasets',
  files(
    '../video/frame-text.c',
    'classes.c',
    'dataset.c',
    'layout.c',
    'names.c',
    'paths.c',
    'scan.c',
    'video-view.c',
    'walk.c',
  ),
  dependencies: datasets_libraries,
)
datasets_dep = declare_dependency(link_with: datasets_lib, dependencies: datasets_libraries)
