# The two triangles of scikit-fuzzy's issue 176. Their sum is a triangle, but their product is not.
method: fuzzy
title: arithmetic on triangular numbers
question: Add and multiply "about 4" and "about 6", and cut the product at 0.5.
sets:
  A: {triangle: [1, 4, 7]}
  B: {triangle: [3, 6, 9]}
find:
  S: add(A, B)
  P: multiply(A, B)
  C: cut(P, 0.5)
