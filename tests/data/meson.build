data_helpers = static_library(
  'data-helpers',
  'editing.c',
  'folders.c',
  dependencies: [test_samples_dep, project_dep],
)

foreach name : ['class-edits', 'classes', 'frame-edits', 'migration', 'project', 'scan', 'splits']
  test(
    'data-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      c_args: '-DVS_FORMAT_1="@0@"'.format(meson.current_source_dir() / 'format-1'),
      link_with: data_helpers,
      dependencies: [test_samples_dep, project_dep, simulate_dep],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'data',
    timeout: 120,
  )
endforeach

foreach name : ['health', 'layouts', 'pairing', 'public', 'shapes']
  test(
    'data-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      'folders.c',
      c_args: '-DVS_SHAPES="@0@"'.format(meson.current_source_dir() / 'shapes.json'),
      dependencies: [test_samples_dep, project_dep],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'data',
    timeout: 120,
  )
endforeach
