method: backprop
question: Present the pattern once, with a learning rate of 0.5, and give the new
  weights and biases.
inputs: [0.2 0.1]
targets: [0.4]
layers:
- weights: [-0.3 0.6; -0.1 0.6]
  bias: [0.1 0.1]
- weights: [0.7 -0.7]
  bias: 0.3
rate: 0.5
activation: logistic
steepness: 1
momentum: 0
factor: 1
update: online
layout: rows
bias_rate: 0.5
bias_input: 1
error_sign: target-minus-output
epochs: 1
