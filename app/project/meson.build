project_dep = declare_dependency(dependencies: datasets_dep)
