foreach name, sources : {'segment': [], 'translations': [], 'weights': ['hub.c']}
  test(
    'segment-' + name,
    executable(
      'test-' + name,
      ['test-@0@.c'.format(name)] + sources,
      dependencies: [app_driver_dep, stand_ins_dep],
    ),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'segment',
    timeout: 300,
  )
endforeach

# For tests/crosscheck.
executable('probe', 'probe.c', dependencies: [engine_dep, media_dep])
