# Source: the eight-queens fitness of Russell and Norvig, Artificial Intelligence: A Modern
# Approach, as retold in lecture notes. The permutation encoding and the settings are ours.
method: ga
title: eight queens
question: Place eight queens so that none of the 28 pairs attack each other.
encoding: permutation    # no two queens can share a row
population: {size: 60, length: 8}
maximize: queens
selection: {kind: tournament, size: 2}
crossover: {kind: pmx, probability: 0.8}
mutation: {kind: swap, probability: 0.12}
elite: 1
generations: 120
