# Source: Hermawanto, Genetic Algorithm for Solving Simple Mathematical Equality Problem, as retold
# in two READMEs.
method: ga
title: a + 2b + 3c + 4d = 30
question: >
  Seek whole numbers with a + 2b + 3c + 4d = 30. Work one generation with the random numbers given.
encoding: value
population:
  - [12, 5, 23, 8]
  - [2, 21, 18, 3]
  - [10, 4, 13, 14]
  - [20, 1, 10, 6]
  - [1, 4, 13, 19]
  - [20, 5, 17, 1]
minimize: abs(x1 + 2x2 + 3x3 + 4x4 - 30)   # the genes are x1 to x4
selection:
  draws: [0.201, 0.284, 0.099, 0.822, 0.398, 0.501]
crossover:
  probability: 0.25
  draws: [0.191, 0.259, 0.760, 0.006, 0.159, 0.340]
  pairing: ring        # each chosen string has one child with the next
  cuts: [1, 1, 2]
mutation: {kind: reset, positions: [12, 18], values: [2, 5]}
