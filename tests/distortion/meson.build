# As sources, so that the linker takes this judge before it looks for the library's.
painted_dep = declare_dependency(sources: files('painted-judge.c', 'painted.c'))

foreach name, extra : {'command': stand_ins_dep, 'filter': painted_dep, 'openings': [], 'store': painted_dep}
  test(
    'distortion-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [app_driver_dep, extra]),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'distortion',
    timeout: 300,
  )
endforeach
