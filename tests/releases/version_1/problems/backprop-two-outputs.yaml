# Source: Mazur, A Step by Step Backpropagation Example.
method: backprop
question: Work one forward and one backward pass of this 2-2-2 network, leaving the biases as they are.
inputs: [[0.05, 0.10]]
targets: [[0.01, 0.99]]
layers:
  - {weights: [0.15 0.20; 0.25 0.30], bias: 0.35}
  - {weights: [0.40 0.45; 0.50 0.55], bias: 0.60}
rate: 0.5
bias_rate: 0   # freezes the biases
