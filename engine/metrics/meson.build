# conda-forge's pkg-config file for LAPACKE refers to one that BLIS lacks.
distance_dependencies = [
  base_dep,
  cc.find_library('lapacke', has_headers: 'lapacke.h'),
  cc.find_library('blas', has_headers: 'cblas.h'),
]
distance_dep = declare_dependency(
  link_with: static_library('verisim-distance', 'distance.c', dependencies: distance_dependencies),
  dependencies: distance_dependencies,
)
