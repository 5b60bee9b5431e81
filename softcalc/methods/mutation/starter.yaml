method: mutation
chromosome: 37158264   # bits, a permutation, a list of values, or a tree
kind: inversion        # or flip, reset, add, swap, insertion, scramble, subtree
positions: [3, 6]      # from 1; or `probability` with a draw for each gene
# values: [5]          # for reset, add and subtree: one for each position
