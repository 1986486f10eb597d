pretrained_sources = files('download.c', 'environment.c', 'pretrained.c', 'stock.c', 'table.c')
soup_dep = dependency('libsoup-3.0', version: '>= 3.2', include_type: 'system')
