# Sivanandam and Deepa, Principles of Soft Computing, ch. 2, as worked in study notes.
method: neuron
question: >
  Find the neuron's output under the binary sigmoid and under the bipolar sigmoid, and write each
  one's derivative in terms of its output.
inputs: [0.8, 0.6, 0.4]
weights: [0.1, 0.3, -0.2]
bias: 0.35
activation: [binary sigmoid, bipolar sigmoid]
