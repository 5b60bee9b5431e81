method: newton
minimize: x1^4 + x1x2 + (1 + x2)^2   # or maximize
start: [1, -1]       # the variables in order of name
iterations: 2        # leave this out to go on until the gradient vanishes
# tolerance: 0.01    # stop once the gradient is this short
# round: 4           # round as you go, as by hand
