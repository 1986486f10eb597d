subdir('base')
subdir('media')
subdir('simulate')
