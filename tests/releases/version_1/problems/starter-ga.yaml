method: ga
# The chromosomes; or {values: [13, 24, 8, 19], bits: 5}; or {size: 20, length: 5} at random.
population: [01011, 11001, 00110, 10100]
maximize: x^2        # or minimize; also ones, queens, {match: 11010}, {knapsack: ...}, {tour: ...}
# decode: {x: {bits: 5, range: [0, 2]}}   # by default x is the integer in the bits
selection:
  kind: roulette     # or rank, tournament, universal, expected-count, best
  draws: [0.42, 0.08, 0.91, 0.57]         # or the pool itself, as chosen: [2, 1, 4, 2]
crossover:
  kind: single-point
  cuts: [3, 2]       # one for each pair; cut 3 lies after gene 3
mutation:
  sites: [[3, 4]]    # [string, gene]; or probability: 0.05
# generations: 10    # what the question does not give is drawn from `seed`
# elite: 1
