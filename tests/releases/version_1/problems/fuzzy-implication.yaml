# The sets are from scikit-fuzzy's tests of fuzzy operations.
method: fuzzy
title: an if-then rule
question: Write "if A then B" as a relation, and find what it concludes from the new premise A1.
# A bare list of grades is a set on the elements 1, 2, ...
sets:
  A: [0, 0.6, 1, 0.2]
  B: [0, 0.4, 1, 0.8, 0.3, 0]
  A1: [0.5, 1, 0.3, 0]
find:
  R: implies(A, B)
  B1: A1 o R
