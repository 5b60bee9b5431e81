method: mcp
question: Work out the net input and the output of this McCulloch-Pitts unit for each
  pattern, and say whether it gives the targets.
inputs: [0 0 1; 1 0 1; 0 1 0; 1 1 0; 0 1 0]
targets: [1 0 1 0 1]
weights: [-3 4 1]
threshold: 1
at_threshold: high
