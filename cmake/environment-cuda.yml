# What the GPU back end adds to environment.yml. CUDA 13 needs a driver of version 580 or newer.
name: squall
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-static
  - libcublas-dev
  - libcufft-dev
  - nccl
