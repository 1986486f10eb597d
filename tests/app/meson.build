app_driver_dep = declare_dependency(
  link_with: static_library('app-driver', 'driver.c', 'runs.c', dependencies: [test_support_dep, app_dep]),
  dependencies: [test_support_dep, app_dep],
)

# The networks here are too small to gain from threads, and the tests run side by side.
app_test_env = test_env
app_test_env.set('OMP_NUM_THREADS', '1')
app_test_env.set('VERISIM', cli.full_path())

app_tests = ['bad-input', 'commands', 'editing', 'jobs', 'methods', 'resume', 'run-folder']
app_tests += ['add-run', 'curve-export', 'forks', 'replay', 'steering']
app_tests += ['monitor', 'monitor-parts', 'to-virtual']
foreach name : app_tests + (doubles.has_key('host') ? ['gpu'] : [])
  variant_env = app_test_env
  if name == 'gpu'
    variant_env.set('VERISIM_CUDA_MODULE', doubles['host'].full_path())
  endif
  test(
    'app-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [app_driver_dep, stand_ins_dep]),
    depends: [cli, doubles.get('host', [])],
    env: variant_env,
    protocol: 'tap',
    suite: 'app',
    timeout: 300,
  )
endforeach
