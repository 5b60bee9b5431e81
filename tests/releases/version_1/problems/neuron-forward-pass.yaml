# Made for softcalc.
method: neuron
question: Pass the input through a network of two logistic hidden units and a linear output.
inputs: [1 0.5]
layers:
  - {weights: [0.4 -0.2; 0.3 0.6], bias: [0.1 -0.1], activation: logistic}
  - {weights: [0.5 -0.7], bias: 0.2, activation: linear}
