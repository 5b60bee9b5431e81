# Source: the patterns of the University of Mumbai's Soft Computing paper of December 2013.
method: separable
question: Can a unit tell these two classes apart (a) with a bias, (b) without one?
inputs: [2 2; 1 -2; -2 2; -1 1]
targets: [0 1 0 1]
parts:
  - {title: with a bias}
  - {title: without one, bias: none}   # patterns 3 and 4 lie on one ray from the origin
