method: backprop
inputs: [[0, 1]]
targets: [1]
# The output layer comes last. A row holds the weights into one unit.
layers:
  - {weights: [0.6 -0.1; -0.3 0.4], bias: [0.3 0.5]}
  - {weights: [0.4 0.1], bias: -0.2}
activation: logistic
rate: 0.25
# layout: columns   # if the question's matrices have a column for each unit
# layers: [4, 1]    # numbers of units, to start at random
# momentum: 0.9
# epochs: 1000
# round: 4          # round as you go, as by hand
