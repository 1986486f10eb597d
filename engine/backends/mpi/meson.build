mpi_dep = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi_dep.found()
  mpi_module = shared_library(
    'verisim-mpi',
    'module.c',
    gnu_symbol_visibility: 'hidden',
    dependencies: [base_dep, gmodule_dep, mpi_dep],
  )
endif

launch_dep = declare_dependency(
  link_with: static_library(
    'verisim-launch',
    'launch.c',
    c_args: '-DVS_MPI_MODULE="@0@"'.format(mpi_dep.found() ? mpi_module.full_path() : ''),
    dependencies: [base_dep, gmodule_dep],
  ),
  dependencies: [base_dep, gmodule_dep],
)
