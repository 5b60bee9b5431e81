method: perceptron
question: Train the perceptron on the patterns below in the order given, for two epochs
  or until an epoch has no mistake. On a mistake add α·t·x to the weights and α·t
  to the bias. Give the final weights and bias, and the decision boundary.
inputs: [-4 1; -2 -2; 4 -4; 2 -4]
targets: [-1 1 1 1]
weights: [0.5 0.5]
bias: 0.7
rate: 0.4
activation: sign
rule: target
epochs: 2
threshold: 0
at_threshold: high
factor: 1
update: online
layout: rows
bias_rate: 0.4
bias_input: 1
error_sign: target-minus-output
restart: false
