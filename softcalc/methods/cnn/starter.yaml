method: cnn
# For sizes alone, give `shape: [32, 32, 3]`, and `filters` with `size`.
input: [1 2 0 1; 3 1 1 0; 0 2 4 1; 1 0 2 3]
layers:
  - kernel: [1 0; -1 2]    # or `kernels` for several filters
    stride: 1
    padding: 0             # on each side; or same, valid
    bias: -1
    activation: relu
  - {pool: max, size: 2, stride: 1}
  # - {dense: {weights: [1 0 -1 2], bias: 1}}
# flip: true               # rotate each kernel by 180° first
