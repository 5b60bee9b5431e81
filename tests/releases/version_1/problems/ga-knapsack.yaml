# Source: our own items. The optimum, 403, is found by trying all 32,768 selections in the tests.
method: ga
question: Which of the fifteen items give the most value within a weight of 120?
population: {size: 100}   # a bit for each item
maximize:
  knapsack:
    weights: [12, 7, 31, 18, 25, 9, 14, 28, 22, 5, 17, 35, 11, 20, 26]
    values: [41, 19, 96, 62, 71, 33, 38, 99, 60, 12, 58, 104, 29, 69, 75]
    capacity: 120
selection: {kind: tournament, size: 2}
crossover: uniform
mutation: {probability: 0.07}
elite: 2
generations: 250
