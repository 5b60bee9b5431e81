# Source: the first tree is in the course's exam guide, chapter 6, question 2; the rest is ours.
method: crossover
question: Exchange the y of the first tree with the subtree x - 1 of the second.
parents:
  - (+ x (/ 5 y))
  - (* (- x 1) y)
kind: subtree
nodes: [5, 2]   # numbered in the order in which they are written
