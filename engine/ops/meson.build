ops_sources = files(
  'columns.c',
  'contrast.c',
  'convolve.c',
  'move.c',
  'normalize.c',
  'op.c',
  'pointwise.c',
  'product.c',
  'reduce.c',
  'reflect.c',
  'resample.c',
  'ssim.c',
  'update.c',
)

nvcc = find_program('nvcc', required: get_option('cuda'))
if nvcc.found()
  foreach precision, defines : {'f32': [], 'bf16': ['-DVS_REAL_IS_BF16']}
    custom_target(
      input: 'bodies.cu',
      output: 'bodies-@0@.cubin'.format(precision),
      depfile: 'bodies-@0@.d'.format(precision),
      command: [
        nvcc,
        '--cubin',
        '--gpu-architecture=sm_75',
        '--Werror=all-warnings',
        '-I' + meson.project_source_root(),
        defines,
        '-MD',
        '-MF',
        '@DEPFILE@',
        '-o',
        '@OUTPUT@',
        '@INPUT@',
      ],
      build_by_default: true,
    )
  endforeach
endif
