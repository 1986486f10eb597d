splat_tests = {
  'rasteriser': [['reference.c'], [engine_fixture_dep]],
  'ply': [[], [engine_fixture_dep]],
  'fitting': [['tube.c'], [engine_fixture_dep, media_dep]],
  'command': [['tube.c'], [app_driver_dep, stand_ins_dep]],
}
foreach name, parts : splat_tests
  test(
    'splat-' + name,
    executable('test-' + name, ['test-@0@.c'.format(name)] + parts[0], dependencies: parts[1]),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'splat',
    timeout: 300,
  )
endforeach
