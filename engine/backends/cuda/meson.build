# The toolkit is where nvcc is. cuDNN and NCCL are there too, or under -Dnvidia_paths.
cuda_roots = [import('fs').parent(import('fs').parent(nvcc.full_path()))] + get_option('nvidia_paths')
cuda_includes = []
cuda_folders = []
foreach root : cuda_roots
  foreach base : [root, root / 'targets/@0@-linux'.format(host_machine.cpu_family())]
    if import('fs').is_dir(base / 'include')
      cuda_includes += ['-isystem', base / 'include']
    endif
    foreach name : ['lib64', 'lib']
      if import('fs').is_dir(base / name)
        cuda_folders += base / name
      endif
    endforeach
  endforeach
endforeach

cuda_headers_dep = declare_dependency(compile_args: cuda_includes)
cudnn_dep = cc.find_library('cudnn', dirs: cuda_folders)
nccl_dep = cc.find_library('nccl', dirs: cuda_folders, required: get_option('nccl'))

cuda_plan_sources = files('cudnn-plan.c', 'descriptors.c')
cuda_sources = cuda_plan_sources + files(
  'convolution.c',
  'errors.c',
  'module.c',
  'product.c',
  'replay.c',
  'transfer.c',
)
cuda_average_sources = {'nccl': files('nccl.c'), 'host': files('through-host.c')}

# Machine code for every family from SM 7.5 on that this nvcc knows, and PTX for those to come.
known_families = run_command(nvcc, '--list-gpu-arch', check: true).stdout().split()
family_args = []
foreach family : ['75', '80', '90', '100', '110', '120']
  if 'compute_' + family in known_families
    family_args += '--generate-code=arch=compute_@0@,code=sm_@0@'.format(family)
    newest_family = family
  endif
endforeach
family_args += '--generate-code=arch=compute_@0@,code=compute_@0@'.format(newest_family)

cuda_kernels = []
foreach precision, defines : {'f32': [], 'bf16': ['-DVS_REAL_IS_BF16']}
  cuda_kernels += custom_target(
    input: 'kernels.cu',
    output: 'kernels-@0@.o'.format(precision),
    depfile: 'kernels-@0@.d'.format(precision),
    command: [
      nvcc,
      '--compile',
      family_args,
      get_option('werror') ? ['--Werror=all-warnings'] : [],
      # The module is C, and links no C++ library.
      '--compiler-options=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics',
      '-I' + meson.project_source_root(),
      '-DVS_PRECISION=' + precision,
      defines,
      ['-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
    ],
  )
endforeach

cuda_module = shared_library(
  'verisim-cuda',
  cuda_sources,
  cuda_average_sources[nccl_dep.found() ? 'nccl' : 'host'],
  cuda_kernels,
  gnu_symbol_visibility: 'hidden',
  build_rpath: ':'.join(cuda_folders),
  dependencies: [
    base_dep,
    gmodule_dep,
    cuda_headers_dep,
    cc.find_library('cudart', dirs: cuda_folders),
    cc.find_library('cublas', dirs: cuda_folders),
    cudnn_dep,
    nccl_dep,
  ],
)
