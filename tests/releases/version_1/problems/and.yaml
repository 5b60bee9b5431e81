# Source: the course slides' Hebb net for AND. The file also serves `perceptron` and `separable`.
method: hebb
question: Find weights and a bias with which one unit computes AND on bipolar inputs and targets.
gate: AND
encoding: bipolar
