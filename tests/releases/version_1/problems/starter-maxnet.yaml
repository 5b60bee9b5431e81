method: maxnet
activations: [0.3 0.5 0.7 0.9]
epsilon: 0.2       # keep it below 1 / the number of units
# iterations: 3    # by default it runs until one unit is left
