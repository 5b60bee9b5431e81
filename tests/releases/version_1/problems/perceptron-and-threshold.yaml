# Source: Negnevitsky, Artificial Intelligence, ch. 6, AND with a fixed threshold (givens from memory).
method: perceptron
question: Train a perceptron with a fixed threshold of 0.2 on binary AND until an epoch has no mistake.
book: negnevitsky   # 0/1 values, a step, and no bias
gate: AND
weights: [0.3 -0.1]
threshold: 0.2
rate: 0.1
