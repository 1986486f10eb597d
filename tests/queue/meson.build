foreach name : ['queue', 'sweep']
  test(
    'queue-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      dependencies: [app_driver_dep, stand_ins_dep],
    ),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'queue',
    timeout: 600,
  )
endforeach
