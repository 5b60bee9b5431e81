# Source: the swap is in Obitko, Introduction to Genetic Algorithms,
# https://obitko.com/tutorials/genetic-algorithms/crossover-mutation.php. The other parts are ours.
method: mutation
question: Mutate the permutation at positions 2 and 7 by a swap, an inversion and an insertion.
chromosome: 123456897
positions: [2, 7]
parts: [{kind: swap}, {kind: inversion}, {kind: insertion}]
