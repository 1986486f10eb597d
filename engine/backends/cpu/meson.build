openmp_dep = dependency('openmp')
dnnl_dep = cc.find_library('dnnl', has_headers: 'oneapi/dnnl/dnnl.h')

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': [
      '-mavx512f',
      '-mavx512bw',
      '-mavx512dq',
      '-mavx512vl',
      '-mfma',
      '-mprefer-vector-width=512',
    ],
  }
endif

# None of these lets the compiler reorder sums, or assume that numbers are finite.
vector_args = [
  '-O3',
  '-fopenmp-simd',
  '-ffp-contract=fast',
  '-fno-math-errno',
  '-fno-trapping-math',
]

vector_libs = []
foreach set, set_args : instruction_sets
  foreach variant : [
    ['f32', 'drivers.c', ['-DVS_DRIVERS=vs_drivers_f32_' + set]],
    ['bf16', 'drivers.c', ['-DVS_DRIVERS=vs_drivers_bf16_' + set, '-DVS_REAL_IS_BF16']],
    ['winograd', 'winograd-transforms.c', ['-DVS_WINOGRAD=vs_winograd_' + set]],
  ]
    vector_libs += static_library(
      'verisim-@0@-@1@'.format(variant[0], set),
      variant[1],
      c_args: vector_args + set_args + variant[2],
      include_directories: root_include,
    )
  endforeach
endforeach

cpu_lib = static_library(
  'verisim-cpu',
  files('cpu.c', 'direct.c', 'memory.c', 'primitive.c', 'product.c', 'winograd.c'),
  link_with: vector_libs,
  dependencies: [base_dep, dnnl_dep, openmp_dep],
)
cpu_dep = declare_dependency(link_with: cpu_lib, dependencies: [dnnl_dep, openmp_dep])
