subdir('datasets')
subdir('project')
