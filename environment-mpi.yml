# MPI, for machines without one. ./run installs this when it is asked to.
name: verisim-mpi
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openmpi
