# Source: our own string and random numbers.
method: mutation
question: Each bit flips with probability 0.1. What do the eight random numbers make of the string?
chromosome: 01101001
kind: flip
probability: 0.1
draws: [0.62, 0.04, 0.35, 0.1, 0.88, 0.47, 0.09, 0.73]   # 0.1 is not below 0.1
