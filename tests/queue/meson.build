queue_env = app_test_env
if doubles.has_key('host')
  queue_env.set('VERISIM_CUDA_DOUBLE', doubles['host'].full_path())
endif

foreach name : ['queue', 'sweep']
  test(
    'queue-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      dependencies: [app_driver_dep, stand_ins_dep],
    ),
    depends: [cli, doubles.get('host', [])],
    env: queue_env,
    protocol: 'tap',
    suite: 'queue',
    timeout: 600,
  )
endforeach
