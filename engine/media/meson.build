json_dep = dependency('json-glib-1.0', include_type: 'system')
gmodule_dep = dependency('gmodule-no-export-2.0', include_type: 'system')
media_libraries = [
  base_dep,
  json_dep,
  dependency('libarchive', include_type: 'system'),
  dependency('libexif', include_type: 'system'),
  dependency('libjpeg', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
  dependency('libpng', version: '>= 1.6.32', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
]

media_lib = static_library(
  'verisim-media',
  files(
    'backdrop.c',
    'burnt-in-text.c',
    'field-of-view.c',
    'float-map.c',
    'image-file.c',
    'jpeg-write.c',
    'jpeg.c',
    'mask-file.c',
    'numbers.c',
    'out-of-body.c',
    'onnx-depth.c',
    'onnx-graph.c',
    'onnx.c',
    'pickle.c',
    'png-direct.c',
    'png.c',
    'protobuf.c',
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

# FFmpeg brings dozens of libraries, so only a process that meets a video loads it.
ffmpeg_module = shared_library(
  'verisim-ffmpeg',
  files(
    'ffmpeg/decoder.c',
    'ffmpeg/encoder.c',
    'ffmpeg/index.c',
    'ffmpeg/input.c',
    'ffmpeg/module.c',
  ),
  gnu_symbol_visibility: 'hidden',
  dependencies: [
    media_dep,
    gmodule_dep,
    dependency('libavcodec', include_type: 'system'),
    dependency('libavformat', include_type: 'system'),
    dependency('libavutil', include_type: 'system'),
    dependency('libswscale', version: '>= 9', include_type: 'system'),
  ],
)
video_dep = declare_dependency(
  link_with: static_library(
    'verisim-video',
    'video.c',
    c_args: '-DVS_FFMPEG_MODULE="@0@"'.format(ffmpeg_module.full_path()),
    link_depends: ffmpeg_module,
    dependencies: [media_dep, gmodule_dep],
  ),
  dependencies: [media_dep, gmodule_dep],
)
