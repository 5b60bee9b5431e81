# These givens reproduce the figures of lecture notes on Takagi and Sugeno's approach, at
# cognitivescience.vercel.app, which cut each value off at six decimals and end with 2.25586.
method: anfis
title: one forward pass
question: Work through the five layers for I1 = 1.1 and I2 = 6.
variables:
  I1: {range: [1, 5], terms: {LW: {falling: [1, 2.01]}, H: {rising: [1, 2.01]}}}
  I2: {range: [5, 15], terms: {SM: {falling: [5, 10]}, LR: {rising: [5, 10]}}}
rules:
  - if I1 is LW and I2 is SM then y = 0.2I1 + 0.3I2 + 0.1
  - if I1 is LW and I2 is LR then y = 0.2I1 + 0.4I2 + 0.11
  - if I1 is H and I2 is SM then y = 0.3I1 + 0.3I2 + 0.13
  - if I1 is H and I2 is LR then y = 0.3I1 + 0.4I2 + 0.14
at: {I1: 1.1, I2: 6}
