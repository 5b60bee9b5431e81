# Source: Zurada, Introduction to Artificial Neural Systems, ch. 2, the Hebbian rule with sign.
method: hebb
question: Present the three inputs once to a unit that learns from its own output, and find its weights.
# With no targets there is no bias either, unless you give one.
inputs:
  - [1 -2 1.5 0]
  - [1 -0.5 -2 -1.5]
  - [0 1 -1 1.5]
weights: [1 -1 0 0.5]
