foreach name, needs : {
  'effects': [test_support_dep, corrupt_dep],
  'command': [app_driver_dep],
}
  test(
    'corrupt-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: needs),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'corrupt',
    timeout: 300,
  )
endforeach
