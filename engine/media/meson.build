json_dep = dependency('json-glib-1.0', include_type: 'system')
media_libraries = [
  base_dep,
  json_dep,
  dependency('libarchive', include_type: 'system'),
  dependency('libexif', include_type: 'system'),
  dependency('libjpeg', include_type: 'system'),
  dependency('libpng', version: '>= 1.6.32', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
]

media_lib = static_library(
  'verisim-media',
  files(
    'field-of-view.c',
    'image-file.c',
    'jpeg.c',
    'mask-file.c',
    'numbers.c',
    'out-of-body.c',
    'onnx-graph.c',
    'onnx.c',
    'pickle.c',
    'png.c',
    'pth-write.c',
    'pth.c',
    'raster.c',
    'safetensors.c',
    'tiff.c',
    'weights.c',
    'zip-write.c',
  ),
  c_args: '-O3', # vectorises the loops over pixels
  dependencies: media_libraries,
)
media_dep = declare_dependency(link_with: media_lib, dependencies: media_libraries)
