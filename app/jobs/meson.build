jobs_dependencies = [
  project_dep,
  simulate_dep,
  engine_dep,
  dependency('zlib', include_type: 'system'),
]
jobs_lib = static_library(
  'verisim-jobs',
  run_sources,
  files(
    'convert.c',
    'doctor.c',
    'engine.c',
    'export-plan.c',
    'export.c',
    'import.c',
    'inspect.c',
    'job.c',
    'manifest.c',
    'model.c',
    'negative.c',
    'previewer.c',
    'scan.c',
    'simulate.c',
    'spread.c',
    'teamwork.c',
    'train-setup.c',
    'train.c',
    'training.c',
    'translate.c',
  ),
  dependencies: jobs_dependencies,
)
app_dep = declare_dependency(link_with: jobs_lib, dependencies: jobs_dependencies)
