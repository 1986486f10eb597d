driver_dep = declare_dependency(
  link_with: static_library(
    'ui-driver',
    'drawing.c',
    'driver.c',
    'harness.c',
    dependencies: studio_headers_dep,
  ),
  dependencies: [studio_dep, json_dep],
)

foreach name : ['browsing', 'responsiveness']
  executable(name, name + '.c', 'block-watch.c', dependencies: driver_dep)
endforeach

executable('brush-latency', 'brush-latency.c', dependencies: driver_dep)
executable('overlay-latency', 'overlay-latency.c', dependencies: driver_dep)

ui_fixtures = static_library(
  'ui-fixtures',
  'fixtures.c',
  dependencies: [studio_headers_dep, json_dep, test_support_dep],
)

ui_env = test_env
ui_env.set('VERISIM', cli.full_path())
ui_env.set('FFMPEG', ffmpeg.full_path())

ui_tests = ['access', 'annotate', 'data', 'evaluation', 'overlay', 'packs', 'queue', 'results', 'train', 'video', 'virtual', 'workbench']
foreach name : ui_tests + (doubles.has_key('host') ? ['gpu'] : [])
  variant_env = ui_env
  if name == 'gpu'
    variant_env.set('VERISIM_CUDA_MODULE', doubles['host'].full_path())
  endif
  test(
    'ui-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      link_with: ui_fixtures,
      dependencies: [
        driver_dep,
        test_support_dep,
        name in ['evaluation', 'queue', 'virtual'] ? stand_ins_dep : [],
        name in ['annotate', 'overlay'] ? painted_dep : [],
        name == 'gpu' ? cuda_headers_dep : [],
      ],
    ),
    env: variant_env,
    depends: [cli, ffmpeg_module, doubles.get('host', [])],
    protocol: 'tap',
    suite: 'ui',
    timeout: 240,
  )
endforeach

executable('review-latency', 'review-latency.c', dependencies: driver_dep)

real_input_dep = declare_dependency(
  sources: files('hands.c'),
  dependencies: [dependency('x11', include_type: 'system'), dependency('xtst', include_type: 'system')],
)

foreach name, extra : {'review': painted_dep, 'review-killed': real_input_dep}
  test(
    'ui-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [driver_dep, reviewing_dep, extra]),
    env: app_test_env,
    depends: [cli, studio],
    protocol: 'tap',
    suite: 'ui',
    timeout: 240,
  )
endforeach
