method: mcp
# The truth table: a gate as here, or `inputs` and `targets`.
gate: ANDNOT
weights: [2 -1]
# With no `threshold` one is found; with no `weights` either, the whole net is designed.
# threshold: 2
# inhibitory: [2]   # inputs that stop the unit from firing
# For a network, give `units` in place of the keys above; the last one is the output:
# units:
#   z1: {weights: [1 -1], threshold: 1}
#   z2: {weights: [-1 1], threshold: 1}
#   y: {from: [z1, z2], weights: [1 1], threshold: 1}
