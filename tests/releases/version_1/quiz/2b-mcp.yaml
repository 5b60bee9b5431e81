method: mcp
question: Work out the net input and the output of this McCulloch-Pitts unit for each
  pattern, and say whether it gives the targets.
inputs: [0 0 0; 0 0 1; 1 1 0; 1 0 1; 1 0 1]
targets: [0 1 1 0 0]
weights: [5 -4 -1]
threshold: 4
at_threshold: high
