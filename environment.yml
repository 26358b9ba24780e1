# conda-forge has PyBullet ready-built for Windows, macOS and Linux.
#   conda env create -f environment.yml && conda activate bugbot
name: bugbot
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pybullet
  - numpy
  - pip
  - pip:
      - .
