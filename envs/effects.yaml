# The peers of `whichway effect`, and the packages that hold the tables of the study `effects`.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint ${WHICHWAY_CLONE}/envs/constraints.txt
      - --editable ${WHICHWAY_CLONE}[effects]
