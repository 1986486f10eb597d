# The linters, pinned because each release formats and warns differently.
name: verisim-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  # These two hold the headers that clang-tidy needs: stddef.h and its kin, and omp.h
  - clang-22
  - llvm-openmp
  - mypy
  - ruff
  - shellcheck
