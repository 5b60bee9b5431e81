steps:
  - {net: 0.3, error: 0.7, weights: [0.17 0.17], bias: 0.17}
  - {net: _, weights: [_ 0.087]}
  - {row: 4, error: -1.0043, weights: [0.2621]}
answer: {weights: [null, 0.2787]}
