method: descent
minimize: x1^2 + 2x2^2 - 2x1x2 - 2x2   # or maximize
start: [0, 0]        # the variables in order of name
step: exact          # the best step along the line; or a number, such as 0.1
iterations: 3
# tolerance: 0.01    # stop once the gradient is this short
# round: 4           # round as you go, as by hand
