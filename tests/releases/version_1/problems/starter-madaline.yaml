method: madaline
# The patterns: a gate as here, or `inputs` with `targets` of -1 and 1.
gate: XOR
# The hidden units, a row each.
weights: [0.3 -0.1; 0.1 0.4]
bias: [0.3 -0.2]
output: {weights: [0.5 0.5], bias: 0.5}   # fixed; this one is an OR
rate: 0.5
epochs: 1   # without it, the run goes on until an epoch has no mistake
