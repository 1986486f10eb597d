reviewing_dep = declare_dependency(
  link_with: static_library('reviewing', 'reviewing.c', dependencies: app_driver_dep),
  dependencies: app_driver_dep,
)

foreach name : ['making', 'store', 'verdicts']
  test(
    'review-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      name == 'verdicts' ? files('../annotate/marking.c') : [],
      c_args: '-DVS_TESTS="@0@"'.format(meson.current_source_dir() / '..'),
      dependencies: [reviewing_dep, name == 'making' ? painted_dep : []],
    ),
    depends: cli,
    env: app_test_env,
    protocol: 'tap',
    suite: 'review',
    timeout: 300,
  )
endforeach

test(
  'review-patients',
  executable('test-patients', 'test-patients.c', '../annotate/marking.c', dependencies: [reviewing_dep, films_dep]),
  depends: cli,
  env: app_test_env,
  protocol: 'tap',
  suite: 'review',
  timeout: 300,
)
