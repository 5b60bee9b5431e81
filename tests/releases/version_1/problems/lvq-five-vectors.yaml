# Mumbai University, BE Computer semester VII, December 2017, Q4(a).
method: lvq
question: >
  Five vectors fall in two classes. Take the first two as the reference vectors, and train on the
  other three for one epoch at a rate of 0.1.
inputs: [0 0 1 1; 1 0 0 0; 0 0 0 1; 1 1 0 0; 0 1 1 0]
targets: [1 2 2 1 1]
rate: 0.1
