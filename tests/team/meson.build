mpirun = find_program('mpirun', required: false)
if not mpi_dep.found() or not mpirun.found()
  subdir_done()
endif

member = executable('member', 'member.c', dependencies: [app_driver_dep, launch_dep])

team_env = app_test_env
foreach variable, value : {
  'MPIRUN': mpirun.full_path(),
  'MEMBER': member.full_path(),
  # Open MPI never frees what it allocates as it starts.
  'LSAN_OPTIONS': 'detect_leaks=0',
  # It would overwrite functions that AddressSanitizer has replaced.
  'OMPI_MCA_memory': '^patcher',
  # Shared memory only, with any number of cores, and as any user. Versions 4 and 5 differ in names.
  'OMPI_MCA_pml': 'ob1',
  'OMPI_MCA_btl': 'self,vader',
  'OMPI_MCA_hwloc_base_binding_policy': 'none',
  'PRTE_MCA_hwloc_default_binding_policy': 'none',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'PRTE_MCA_rmaps_default_mapping_policy': ':oversubscribe',
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
}
  team_env.set(variable, value)
endforeach
if doubles.has_key('host')
  team_env.set('CUDA_DOUBLE', doubles['host'].full_path())
endif

test(
  'team',
  executable('test-team', 'test-team.c', dependencies: app_driver_dep),
  depends: [cli, member, mpi_module, doubles.get('host', [])],
  env: team_env,
  protocol: 'tap',
  suite: 'team',
  timeout: 300,
)
