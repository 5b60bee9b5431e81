method: lvq
inputs: [1 1 0; 0 1 1; 1 0 1; 0 0 1]
targets: [1 2 2 2]   # numbers or names
# With no `weights`, the first pattern of each class becomes its unit.
weights: [0.8 0.4 0.2; 0.2 0.6 0.6]
classes: [1 2]       # the class of each unit
rate: 0.2
# epochs: 2
# decay: 0.5         # multiplies the rate after each epoch
# test: [1 0 0]
