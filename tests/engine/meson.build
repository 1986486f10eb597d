engine_fixture_dep = declare_dependency(
  link_with: static_library('engine-fixture', 'cases.c', 'fixture.c', dependencies: engine_dep),
  dependencies: stand_ins_dep,
)

engine_tests = {}
foreach name : ['convolution', 'distortion', 'golden', 'gradients', 'loader', 'ms-ssim', 'segmenter', 'settings', 'term-probe', 'training', 'translation']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: engine_fixture_dep)
  engine_tests += {name: program}
  test('engine-' + name, program, env: test_env, protocol: 'tap', suite: 'engine', timeout: 120)
endforeach

documented_example = custom_target(
  input: meson.project_source_root() / 'docs/extending.md',
  output: 'extending.c',
  command: [find_program('sed'), '-n', '/^```c$/,/^```$/{/^```/!p}', '@INPUT@'],
  capture: true,
)
test(
  'engine-methods',
  executable('test-methods', 'test-methods.c', documented_example, dependencies: engine_fixture_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 120,
)

# For tests/crosscheck.
executable('step-probe', 'step-probe.c', dependencies: [engine_fixture_dep, media_dep])

# The code for older processors, and work that does not divide evenly among the threads.
foreach variant, variables : {
  'avx2': {'ONEDNN_MAX_CPU_ISA': 'AVX2', 'OMP_NUM_THREADS': '3'},
  'baseline': {'ONEDNN_MAX_CPU_ISA': 'SSE41', 'OMP_NUM_THREADS': '1'},
}
  variant_env = test_env
  foreach variable, value : variables
    variant_env.set(variable, value)
  endforeach
  foreach name : ['convolution', 'golden']
    test(
      'engine-@0@-@1@'.format(name, variant),
      engine_tests[name],
      env: variant_env,
      protocol: 'tap',
      suite: 'engine',
      timeout: 120,
    )
  endforeach
endforeach
