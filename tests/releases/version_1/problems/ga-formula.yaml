# Source: our own data, which are x^3 + x^2 + 1 at seven points.
method: ga
question: Breed a formula in x, from +, - and *, that passes through the seven points.
encoding: tree
population: {size: 100, depth: 3}
functions: "+ - *"
terminals: "x 1"
minimize:
  fit:
    inputs: [-3, -2, -1, 0, 1, 2, 3]
    targets: [-17, -3, 1, 1, 3, 13, 37]
selection: {kind: tournament, size: 3}
crossover: {kind: subtree, probability: 0.9}
mutation: {kind: subtree, probability: 0.03}
max_nodes: 21            # a larger child gives way to its parent
elite: 1
generations: 20
