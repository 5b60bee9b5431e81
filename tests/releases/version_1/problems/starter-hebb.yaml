method: hebb
# The patterns: a gate as here, or `inputs` and `targets`, or a `data` file.
gate: AND
encoding: bipolar
# inputs: [1 1; 1 -1; -1 1; -1 -1]
# targets: [1 -1 -1 -1]
# order: descending   # start from the all-true row
weights: [0 0]
bias: 0
rate: 1
