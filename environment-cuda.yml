# The CUDA toolkit, for machines without one. ./run adds the version that the driver supports.
name: verisim-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-cudart-dev
  - cuda-nvcc
  - cudnn=9
  - gxx
  - libcublas-dev
  - nccl
