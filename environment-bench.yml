# The PyTorch peer that `./run bench` times Verisim against. torch.compile needs the C++ compiler.
name: verisim-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=15
  - numpy
  - pillow
  - python=3.13
  - pytorch-cpu
  - scipy
