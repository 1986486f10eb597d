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
  - plyfile
  - pycocotools
  - pytorch-cpu
  - pyyaml
  - safetensors
  - scipy
  - tensorboard
  - torch-fidelity
  - torchmetrics
  - torchvision=*=cpu*
  - segmentation-models-pytorch
  - timm
  - transformers
  - scikit-learn
  - statsmodels
  # For requirements-crosscheck.txt.
  - pip
  - py-opencv=*=headless*
  - scikit-image
  # The review page's browser. Firefox's package does not name the libraries that it needs.
  - firefox
  - geckodriver
  - selenium
  - alsa-lib
  - dbus
  - gtk3
