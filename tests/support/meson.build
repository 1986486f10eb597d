test_support_dep = declare_dependency(
  link_with: static_library('test-support', files('support.c'), dependencies: base_dep),
  dependencies: base_dep,
)

stand_ins_needs = [test_support_dep, engine_dep, media_dep]
stand_ins_dep = declare_dependency(
  link_with: static_library('stand-ins', 'stand-ins.c', dependencies: stand_ins_needs),
  dependencies: stand_ins_needs,
)

test_env = environment()
test_env.set('HF_HUB_OFFLINE', '1')
# The default method depends on whether its weights are here, so tests find none but their own.
foreach folder : ['VERISIM_WEIGHTS', 'XDG_CACHE_HOME', 'HF_HUB_CACHE']
  test_env.set(folder, meson.current_build_dir() / 'cache')
endforeach
test_env.set('G_DEBUG', 'fatal-warnings')
test_env.set('LC_ALL', 'C.UTF-8')
# Test programs run side by side, where threads that spin would starve each other.
test_env.set('OMP_WAIT_POLICY', 'passive')
# Tests compute on the CPU unless they name a module, whatever card the machine has.
test_env.set('VERISIM_CUDA_MODULE', '')
foreach allotment : ['CUDA_VISIBLE_DEVICES', 'SLURM_JOB_GPUS', 'SLURM_STEP_GPUS']
  test_env.set(allotment, '')
endforeach
test_env.set('VERISIM_SHARED', meson.project_source_root() / '..' / 'shared')
