test(
  'run-script',
  executable('test-run', 'test-run.c', dependencies: [test_support_dep, dependency('gio-2.0', include_type: 'system')]),
  args: meson.project_source_root(),
  env: test_env,
  protocol: 'tap',
  suite: 'setup',
  timeout: 180,
)
