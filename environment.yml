# What it takes to build, run and test Verisim. ./run installs this by itself.
name: verisim
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - gcc=15
  - gettext
  - meson>=1.1
  - ninja
  - pkg-config
  # The engine, with GCC's libgomp as the only OpenMP runtime
  - glib>=2.76
  - onednn=3.*=omp*
  - _openmp_mutex=*=*_gnu
  # FID, with a BLAS that starts no threads by itself
  - libblas=*=*blis
  - liblapacke
  # Files
  - assimp
  - ffmpeg=*=lgpl*
  - json-glib
  - libarchive
  - libexif
  - libfyaml
  - libjpeg-turbo
  - libpng
  - libsoup>=3.4
  - libtiff
  - sqlite
  # The window
  - adwaita-icon-theme
  - gtk4>=4.14
  - libadwaita>=1.5
  - librsvg
  # The pkg-config files of the libraries above refer to these
  - expat
  - liblzma-devel
  - zlib
  # The window's tests
  - xorg-libxtst
  - xorg-xvfb-server
