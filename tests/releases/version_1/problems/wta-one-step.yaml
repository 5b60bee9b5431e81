# Made for softcalc.
method: wta
question: Find the winner of three units for the input, and its new weights, by each way of scoring.
inputs: [1 0.5]
weights: [0.8 0.4; 2 0; 0 1]
rate: 0.25
# A long weight vector can win by dot product although another is nearer.
parts: [{distance: dot}, {distance: squared}]
