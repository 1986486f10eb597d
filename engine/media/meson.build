media_dep = declare_dependency(dependencies: base_dep)
json_dep = dependency('json-glib-1.0', include_type: 'system')
