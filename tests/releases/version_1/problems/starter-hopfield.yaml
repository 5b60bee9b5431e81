method: hopfield
# The patterns to store: 0/1, ±1, or pixel grids of # and . as text blocks.
inputs: [1 1 1 -1 -1; 1 -1 1 1 -1]
probe: [1 1 -1 -1 -1]     # without it, each stored pattern is tried
# order: [4 1 3 5 2]     # by default 1 to n
# update: synchronous
# at_threshold: high     # by default a net of 0 keeps the unit's state
# external_input: true   # add the probe to each net
