steps:
- row: 1
  epoch: 1
  pattern: 1
  x: [1, 1, 0]
  scores: [0.44, 1.16]
  winner: 1
  t: 1
  weights:
  - [0.84, 0.52, 0.16]
  - [0.2, 0.6, 0.6]
- row: 2
  epoch: 1
  pattern: 2
  x: [0, 1, 1]
  scores: [1.6416, 0.36]
  winner: 2
  t: 2
  weights:
  - [0.84, 0.52, 0.16]
  - [0.16, 0.68, 0.68]
- row: 3
  epoch: 1
  pattern: 3
  x: [1, 0, 1]
  scores: [1.0016, 1.2704]
  winner: 1
  t: 2
  weights:
  - [0.808, 0.624, -0.008]
  - [0.16, 0.68, 0.68]
- row: 4
  epoch: 1
  pattern: 4
  x: [0, 0, 1]
  scores: [2.058304, 0.5904]
  winner: 2
  t: 2
  weights:
  - [0.808, 0.624, -0.008]
  - [0.128, 0.544, 0.744]
answer:
  weights:
  - [0.808, 0.624, -0.008]
  - [0.128, 0.544, 0.744]
  clusters: [1, 2, 2, 2]
