foreach name : ['folder', 'frames', 'raster']
  test(
    'simulate-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      dependencies: [test_support_dep, simulate_dep, json_dep],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'simulate',
  )
endforeach

foreach name : ['lens', 'lumen', 'mesh']
  test(
    'simulate-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), 'flown.c', dependencies: app_driver_dep),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'simulate',
    timeout: 300,
  )
endforeach
