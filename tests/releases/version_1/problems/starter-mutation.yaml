method: mutation
chromosome: 37158264   # bits, a permutation, a list of values, or a tree as (+ x 1)
kind: inversion        # or flip, reset, add, swap, insertion, scramble, subtree
positions: [3, 6]      # counted from 1; or probability: 0.1 with draws, one for each gene
# values: [5]          # for reset, add and subtree: one for each position
