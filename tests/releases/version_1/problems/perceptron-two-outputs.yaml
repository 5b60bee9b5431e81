# Source: Hagan et al., Neural Network Design, 2nd ed., P4.3 and P4.5.
method: perceptron
question: Two perceptrons are to sort eight points into four classes. Train them from the weights given.
book: hagan
inputs: [1 1; 1 2; 2 -1; 2 0; -1 2; -2 1; -1 -1; -2 -2]
# A row of targets for each pattern, and a row of weights for each unit.
targets: [0 0; 0 0; 0 1; 0 1; 1 0; 1 0; 1 1; 1 1]
weights: [1 0; 0 1]
bias: [1 1]
