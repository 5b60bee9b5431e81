method: neuron
inputs: [0.5 -0.2 0.8]
weights: [0.4 0.6 0.3]
bias: 0.25
# net: 0.57   # in place of the three keys above
# One activation or a list: step, sign, linear, logistic, bipolar-sigmoid, tanh, relu, a formula.
activation: [logistic, bipolar-sigmoid]
# steepness: 2
# For a network's forward pass, give `layers` in place of `weights` and `bias`:
# layers:
#   - {weights: [0.4 0.6 0.3; 0.1 -0.2 0.5], bias: [0.25 0], activation: logistic}
#   - {weights: [0.7 -0.5], bias: 0.1, activation: linear}
