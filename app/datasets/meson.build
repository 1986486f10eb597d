gio_dep = dependency('gio-2.0', include_type: 'system')
datasets_dep = declare_dependency(dependencies: [media_dep, gio_dep, json_dep])
