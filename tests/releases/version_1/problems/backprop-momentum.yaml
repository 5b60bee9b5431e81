# Source: Mitchell, Machine Learning, exercise 4.7 (the two patterns are from memory).
method: backprop
question: With every weight at 0.1, present each pattern once and give the weights after each.
inputs: [1 0; 0 1]
targets: [1, 0]
layers:
  - {weights: [0.1 0.1], bias: 0.1}
  - {weights: [0.1], bias: 0.1}
eta: 0.3
momentum: 0.9   # first felt in the second step
