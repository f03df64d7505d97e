# conda env create --file environment.yml && conda activate psycholing
name: psycholing
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable .[book,dev]
