# Source: the standard example of a function that no line separates.
method: separable
question: Prove that no single threshold unit computes binary XOR.
# The proof adds the four inequalities up to 0 > 0.
gate: XOR
encoding: binary
