# Other people's readers, which tests/crosscheck runs on what Verisim writes.
name: verisim-crosscheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytest
  - numpy
  - onnx
  - onnxruntime=*=*cpu
  - pillow
  - pycocotools
  - pytorch-cpu
  - pyyaml
  - safetensors
  - scipy
  - torch-fidelity
  - torchmetrics
  - torchvision=*=cpu*
