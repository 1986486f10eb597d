gio_dep = dependency('gio-2.0', include_type: 'system')
yaml_dep = dependency('libfyaml', include_type: 'system')
datasets_libraries = [video_dep, gio_dep, json_dep, math_dep, yaml_dep]

known_layouts = import('gnome').compile_resources(
  'layouts-resource',
  '../../resources/layouts.gresource.xml',
  source_dir: '../../resources',
  c_name: 'vs_layouts',
)

datasets_lib = static_library(
  'verisim-datasets',
  files(
    '../video/frame-text.c',
    'annotation.c',
    'class-files.c',
    'classes.c',
    'coco.c',
    'companions.c',
    'dataset.c',
    'depth.c',
    'finder.c',
    'frames.c',
    'geometry.c',
    'health.c',
    'known-frames.c',
    'known-labels.c',
    'known.c',
    'label.c',
    'labelme.c',
    'layout.c',
    'lens-file.c',
    'look.c',
    'manifest-in.c',
    'mask-places.c',
    'mask-sets.c',
    'names.c',
    'pairing.c',
    'parallel.c',
    'paths.c',
    'poses.c',
    'scan.c',
    'shapes.c',
    'survey.c',
    'text.c',
    'video-view.c',
    'walk.c',
  ),
  known_layouts,
  dependencies: datasets_libraries,
)
datasets_dep = declare_dependency(link_with: datasets_lib, dependencies: datasets_libraries)
