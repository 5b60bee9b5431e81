# Source: the case for ranking in the course's exam guide, chapter 6, question 2. The figures are ours.
method: selection
question: >
  One string holds 90% of the wheel. Compare the pools that the same four random numbers give by
  fitness and by rank.
fitness: [5, 90, 2, 3]
draws: [0.3, 0.8, 0.31, 0.95]
parts: [{kind: roulette}, {kind: rank}]
