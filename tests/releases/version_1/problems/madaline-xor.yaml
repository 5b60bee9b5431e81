# Fausett, Fundamentals of Neural Networks, ch. 2, as worked in lecture notes.
method: madaline
question: Train a Madaline of two hidden units on XOR until an epoch has no mistake.
gate: XOR
book: fausett
weights: [0.05 0.2; 0.1 0.2]
bias: [0.3 0.15]
output: {weights: [0.5 0.5], bias: 0.5}
rate: 0.5
