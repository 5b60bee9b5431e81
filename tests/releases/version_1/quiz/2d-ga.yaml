method: ga
question: Carry the population through one generation of the genetic algorithm, with
  the random numbers, cuts and mutation given. Evaluate the new population.
population: [11001, '00011', '01000', 10101]
maximize: x^2
selection:
  kind: roulette
  draws: [0.7, 0.19, 0.45, 0.87]
crossover:
  kind: single-point
  cuts: [3, 2]
  pairing: neighbors
  probability: 1
mutation:
  kind: flip
  sites: [[4, 4]]
generations: 1
