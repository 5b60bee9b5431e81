method: descent
minimize: J(w, b) = (2w + b - 5)^2 + sin(w) + sqrt(1 + b^2)
start: [1, 0]
step: exact
iterations: 2
