# The five unit vectors are from a student report, probably after Zurada, Introduction to
# Artificial Neural Systems. The start weights, rate and epochs are softcalc's own.
method: wta
question: >
  Two units compete for five vectors of length 1. Train them for 20 epochs, rescaling the winner
  each time, and say which vectors each unit wins.
inputs: [0.8 0.6; 0.1736 -0.9848; 0.707 0.707; 0.342 -0.9397; 0.6 0.8]
weights: [-1 0; 1 0]
rate: 0.5
normalize: true
epochs: 20
