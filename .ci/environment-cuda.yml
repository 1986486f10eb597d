# nvcc and its host compiler, for machines without the CUDA toolkit.
name: verisim-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvcc
  - gxx
