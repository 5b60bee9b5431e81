method: wta
inputs: [0.8 0.6; 0.6 -0.8; 0.6 0.8; 0.28 -0.96]
# A row for each unit; or `units: 2` to start at random.
weights: [1 0; 0 -1]
rate: 0.5
normalize: true       # rescale the winner to length 1 after it moves
# distance: squared   # by default the largest dot product wins
# epochs: 2
# test: [0 1]
