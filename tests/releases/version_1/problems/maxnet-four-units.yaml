# Fausett, Fundamentals of Neural Networks, ch. 4, as reproduced in lecture notes.
method: maxnet
question: Run a Maxnet of four units with an inhibition of 0.2 until one unit is left.
activations: [0.2 0.4 0.6 0.8]
epsilon: 0.2
