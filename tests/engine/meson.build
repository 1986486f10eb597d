engine_fixture_dep = declare_dependency(
  link_with: static_library('engine-fixture', 'fixture.c', dependencies: engine_dep),
  dependencies: [engine_dep, media_dep, test_support_dep],
)

foreach name : ['convolution', 'golden', 'gradients']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: engine_fixture_dep)
  test('engine-' + name, program, env: test_env, protocol: 'tap', suite: 'engine', timeout: 120)
endforeach
