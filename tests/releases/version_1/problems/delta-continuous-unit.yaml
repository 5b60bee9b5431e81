# Source: Zurada, Introduction to Artificial Neural Systems, ch. 2, the delta rule.
method: delta
question: Take three steps of the delta rule with a bipolar continuous unit, for λ = 1 and c = 0.1.
book: zurada   # no bias: the last input, always -1, does its work
inputs: |
  1 -2 0 -1
  0 1.5 -0.5 -1
  -1 1 0.5 -1
targets: [-1 -1 1]
weights: [1 -1 0 0.5]
c: 0.1
