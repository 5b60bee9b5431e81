# The function and start are from Rao, Engineering Optimization, 4th edition, page 340.
method: descent
question: Take three steps of steepest descent from the origin, each of the best length.
minimize: x1 - x2 + 2x1^2 + 2x1x2 + x2^2
start: (0, 0)
step: exact
iterations: 3
