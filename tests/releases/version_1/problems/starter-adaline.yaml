method: adaline
# Targets of -1 and 1 make a classifier; real targets make an LMS filter.
inputs: [1 1; 1 -1; -1 1; -1 -1]
targets: [1 1 1 -1]
weights: [0.1 0.1]
bias: 0.1
rate: 0.1
epochs: 1
# max_error: 1.5    # stop after an epoch whose sum of squares is below this
# min_change: 0.1   # or after one in which no change is this large
# factor: 2         # for books whose rule is 2 * rate * e * x
