test_samples_dep = declare_dependency(
  link_with: static_library(
    'test-samples',
    files('samples.c'),
    c_args: '-DVS_SAMPLES="@0@"'.format(meson.current_source_dir() / 'samples'),
    dependencies: [test_support_dep, media_dep],
  ),
  dependencies: [test_support_dep, media_dep],
)

foreach name : [
  'field-of-view',
  'file',
  'images',
  'masks',
  'out-of-body',
  'resize',
  'tiff',
  'weights',
]
  test(
    'media-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: test_samples_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'media',
    timeout: 120,
  )
endforeach
