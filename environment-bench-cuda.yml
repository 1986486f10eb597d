# The PyTorch peer for machines with a GPU. torch.compile needs the compilers.
name: verisim-bench-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - numpy
  - pillow
  - python=3.13
  - pytorch=*=cuda*
