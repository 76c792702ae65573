packages:
  - local: ../
