method: perceptron
# The patterns: `inputs` and `targets` as here, or a `gate`, or a `data` file.
inputs: [2 1; 1 -2; -1 2; -2 -1]
targets: [1 1 -1 -1]
weights: [0 1]
bias: 0
rate: 0.5
# activation: sign   # or step, or dead-zone
# threshold: 0.2
# rule: error        # rate * (t - y) * x, in place of rate * t * x on a mistake
# epochs: 2          # by default it runs until an epoch has no mistake
# book: fausett      # or sivanandam, zurada, hagan, negnevitsky
