# Source: Sivanandam and Deepa, Principles of Soft Computing, ch. 3, an Adaline for OR.
method: adaline
question: Train an Adaline on bipolar OR for two epochs, and give each epoch's total squared error.
book: sivanandam   # the all-true row comes first
gate: OR
weights: [0.1 0.1]
bias: 0.1
rate: 0.1
epochs: 2
