driver = static_library('app-driver', 'driver.c', dependencies: [test_support_dep, app_dep])

# The networks here are too small to gain from threads, and the tests run side by side.
app_test_env = test_env
app_test_env.set('OMP_NUM_THREADS', '1')
app_test_env.set('VERISIM', cli.full_path())

foreach name : ['bad-input', 'commands', 'jobs', 'resume', 'run-folder']
  test(
    'app-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      link_with: driver,
      dependencies: [test_support_dep, app_dep],
    ),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'app',
    timeout: 300,
  )
endforeach
