# Source: made for softcalc.
method: backprop
question: Train a 2-4-1 network on bipolar XOR until an epoch's error is below 0.01.
gate: XOR
layers: [4, 1]   # numbers of units, which start at random; `seed` changes the start
activation: tanh
rate: 0.2
max_error: 0.01
