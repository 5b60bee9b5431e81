# Source: Goldberg, Genetic Algorithms in Search, Optimization and Machine Learning, chapter 1, as
# retold on a course page. The random numbers are ours, and give the book's mating pool.
method: ga
question: >
  Maximize x^2 for x from 0 to 31, starting from 13, 24, 8 and 19. Work one generation with a
  roulette wheel, cutting the first pair after bit 4 and the second after bit 2.
population: {values: [13, 24, 8, 19], bits: 5}
maximize: x^2
selection: {kind: roulette, draws: [0.11, 0.35, 0.58, 0.86]}
crossover: {kind: single-point, cuts: [4, 2]}
mutation: none
