method: backprop
question: Present the pattern once, with a learning rate of 0.3, and give the new
  weights and biases.
inputs: [0.3 0.8]
targets: [0.5]
layers:
- weights: [-0.2 -0.6; -0.4 -0.2]
  bias: [0.3 0.3]
- weights: [-0.2 -0.7]
  bias: 0.4
rate: 0.3
activation: logistic
steepness: 1
momentum: 0
factor: 1
update: online
layout: rows
bias_rate: 0.3
bias_input: 1
error_sign: target-minus-output
epochs: 1
