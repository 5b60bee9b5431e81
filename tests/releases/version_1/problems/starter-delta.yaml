method: delta
inputs: [1 -2 0; 0 1.5 -0.5]
targets: [-1 1]
weights: [0.5 -1 0.2]
bias: none
rate: 0.1
activation: bipolar-sigmoid   # or logistic, tanh, linear, or a formula in net
# steepness: 2
# epochs: 2
