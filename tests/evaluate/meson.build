foreach name : ['command', 'filter', 'metrics', 'report']
  test(
    'evaluate-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      dependencies: [app_driver_dep, stand_ins_dep, name == 'filter' ? painted_dep : []],
    ),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'evaluate',
    timeout: 600,
  )
endforeach
