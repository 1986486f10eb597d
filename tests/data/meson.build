foreach name : ['classes', 'project', 'scan', 'splits']
  test(
    'data-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      'folders.c',
      dependencies: [test_samples_dep, project_dep, simulate_dep],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'data',
    timeout: 120,
  )
endforeach
