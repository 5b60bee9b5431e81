# Made for softcalc: a function with a valley near every whole number, the deepest at 0.
method: anneal
question: Starting in the valley near 4, find the deepest valley between -5 and 5.
minimize: x^2 + 10 - 10cos(2pi x)
start: 4
bounds: [-5, 5]
spread: 1
temperature: 20
cooling: 0.8
moves: 20        # at each temperature
iterations: 600
