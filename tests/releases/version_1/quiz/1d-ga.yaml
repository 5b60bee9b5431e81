method: ga
question: Carry the population through one generation of the genetic algorithm, with
  the random numbers, cuts and mutation given. Evaluate the new population.
population: [11001, 10010, '00011', 10100]
maximize: x^2
selection:
  kind: roulette
  draws: [0.42, 0.32, 0.79, 0.02]
crossover:
  kind: single-point
  cuts: [1, 2]
  pairing: neighbors
  probability: 1
mutation:
  kind: flip
  sites: [[2, 3]]
generations: 1
