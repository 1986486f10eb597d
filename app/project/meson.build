project_libraries = [datasets_dep, dependency('sqlite3', version: '>= 3.37', include_type: 'system')]

project_lib = static_library(
  'verisim-project',
  files(
    'class-balance.c',
    'database.c',
    'project-datasets.c',
    'project-intake.c',
    'project-snapshot.c',
    'project.c',
    'thumbnail.c',
  ),
  dependencies: project_libraries,
)
project_dep = declare_dependency(link_with: project_lib, dependencies: project_libraries)
