# The function and start are from Rao, Engineering Optimization, 4th edition, example 6.11.
method: newton
question: Show that one step of Newton's method reaches the minimum of this quadratic.
minimize: x1 - x2 + 2x1^2 + 2x1x2 + x2^2
start: (0, 0)
iterations: 1
