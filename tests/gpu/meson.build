emulated_kernels = [static_library('emulate', 'emulate.c', dependencies: base_dep)]
foreach precision, defines : {'f32': [], 'bf16': ['-DVS_REAL_IS_BF16']}
  emulated_kernels += static_library(
    'emulated-' + precision,
    'emulated-kernels.c',
    c_args: vector_args + defines + ['-DVS_AS_ON_A_GPU', '-DVS_TABLE=vs_cuda_kernels_' + precision],
    include_directories: root_include,
  )
endforeach

# Each entry is a name, a program, what it adds to the environment, and perhaps its arguments.
gpu_tests = [
  [
    'decomposition',
    executable(
      'test-decomposition',
      'test-decomposition.c',
      link_with: emulated_kernels,
      dependencies: engine_fixture_dep,
    ),
    {'ONEDNN_MAX_CPU_ISA': 'SSE41', 'OMP_NUM_THREADS': '1'},
  ],
]
doubles = {}

if nvcc.found()
  foreach average : nccl_dep.found() ? ['nccl', 'host'] : ['host']
    doubles += {
      average: shared_library(
        'cuda-double-' + average,
        cuda_sources,
        cuda_average_sources[average],
        files(
          'double/cublas.c',
          'double/descriptor.c',
          'double/device.c',
          'double/execute.c',
          'double/memory.c',
          'double/stream.c',
        ),
        average == 'nccl' ? files('double/nccl.c') : [],
        link_with: emulated_kernels,
        gnu_symbol_visibility: 'hidden',
        dependencies: [base_dep, gmodule_dep, cuda_headers_dep],
      ),
    }
  endforeach

  device_test = executable('test-device', 'test-device.c', dependencies: engine_fixture_dep)
  faults_test = executable(
    'test-faults',
    'test-faults.c',
    dependencies: [engine_fixture_dep, cuda_headers_dep],
  )
  plans_test = executable(
    'test-plans',
    'test-plans.c',
    cuda_plan_sources,
    link_args: '-Wl,--allow-shlib-undefined',
    build_rpath: ':'.join(cuda_folders),
    dependencies: [engine_fixture_dep, cuda_headers_dep, cudnn_dep],
  )
  on_double = {'VERISIM_CUDA_MODULE': doubles['host'].full_path(), 'VERISIM_TEST_DEVICE': 'cuda'}
  probes_on_double = ['-p', '/term-probe/each-term-is-its-own-step']
  too_slow_for_double = ['-s', '/segmenter/learns', '-s', '/segmenter/repeats/f32']

  gpu_tests += [
    ['plans', plans_test, {}],
    ['double-device', device_test, on_double],
    ['double-convolution', engine_tests['convolution'], on_double],
    ['double-golden', engine_tests['golden'], on_double],
    ['double-segmenter', engine_tests['segmenter'], on_double, too_slow_for_double],
    ['double-term-probe', engine_tests['term-probe'], on_double, probes_on_double],
    ['double-translation', engine_tests['translation'], on_double],
  ]
  foreach average, double : doubles
    gpu_tests += [['faults-' + average, faults_test, {'VERISIM_CUDA_MODULE': double.full_path()}]]
  endforeach
endif

foreach entry : gpu_tests
  variant_env = test_env
  foreach variable, value : entry[2]
    variant_env.set(variable, value)
  endforeach
  test(
    'gpu-' + entry[0],
    entry[1],
    args: entry.get(3, []),
    env: variant_env,
    protocol: 'tap',
    suite: 'gpu',
    timeout: 180,
  )
endforeach
