# Made for softcalc.
method: som
question: Let a 3 by 3 map spread over nine points, as its Gaussian neighborhood shrinks.
inputs: [0 0; 1 1; 0 1; 1 0; 0.5 0.5; 0.5 0; 0 0.5; 1 0.5; 0.5 1]
grid: [3, 3]   # with no `weights` the units start at random
seed: 1
neighborhood: gaussian
radius: 1.5
radius_decay: 0.9
rate: 0.5
decay: 0.95
epochs: 20
