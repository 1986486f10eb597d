subdir('datasets')
subdir('project')

app_dep = declare_dependency(dependencies: [project_dep, simulate_dep])
