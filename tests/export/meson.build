foreach name : ['limits', 'privacy', 'round-trip', 'runs']
  test(
    'export-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: app_driver_dep),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'export',
    timeout: 300,
  )
endforeach
