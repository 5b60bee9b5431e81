# Source: the standard example of a function that a perceptron cannot learn.
method: perceptron
question: Show that the perceptron rule never settles on bipolar XOR.
# The run stops once an epoch ends with weights that it has had before.
gate: XOR
