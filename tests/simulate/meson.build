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
