# Source: our own distances. The tests find the shortest tour by trying every one.
method: ga
title: a tour of nine cities
question: Find a short round trip that calls at each of the nine cities once.
encoding: permutation
population: {size: 40}
minimize:
  tour: |
    0  41 67 29 83 54 22 71 48
    41 0  36 58 62 79 55 43 27
    67 36 0  72 31 85 86 64 21
    29 58 72 0  74 26 38 97 51
    83 62 31 74 0  77 99 93 38
    54 79 85 26 77 0  61 98 65
    22 55 86 38 99 61 0  73 69
    71 43 64 97 93 98 73 0  68
    48 27 21 51 38 65 69 68 0
selection: {kind: tournament, size: 2}
crossover: order
mutation: {kind: inversion, probability: 0.05}
elite: 2
generations: 120
