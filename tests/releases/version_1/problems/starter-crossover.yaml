method: crossover
parents: [10110010, 01101101]   # bits, permutations, lists of values, or trees as (+ x 1)
kind: two-point      # or single-point, uniform, and, arithmetic, order, pmx, cycle, subtree...
cuts: [2, 6]         # cut 2 lies after gene 2
# mask: 11001010     # for uniform: 1 keeps a child's own parent
# weight: 1/4        # for arithmetic
# nodes: [2, 3]      # for subtree, numbered in pre-order
