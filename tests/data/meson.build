data_helpers = static_library(
  'data-helpers',
  'editing.c',
  'folders.c',
  dependencies: [test_samples_dep, project_dep],
)

foreach name : ['classes', 'project', 'scan', 'splits']
  test(
    'data-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      link_with: data_helpers,
      dependencies: [test_samples_dep, project_dep, simulate_dep],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'data',
    timeout: 120,
  )
endforeach
