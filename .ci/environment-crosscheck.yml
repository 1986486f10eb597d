# Other people's readers and networks, which tests/crosscheck compares Verisim with.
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
  - segmentation-models-pytorch
  - timm
  - transformers
