method: delta
inputs: [1 -2; 0 1.5]
targets: 1 -1
weights: 0.5 0.25
rate: 0.1
activation: 2/(1 + exp(-net)) - 1
