# The sets of a solved question at ques10.com/p/47711.
method: fuzzy
title: algebraic and bounded operations
question: Find the algebraic sum and product of A and B, and their bounded sum and difference.
sets:
  A: 0.2/1 + 0.3/2 + 0.4/3 + 0.5/4
  B: 0.1/1 + 0.2/2 + 0.2/3 + 0/4
# In a list, each expression is its own name.
find:
  - algebraic_sum(A, B)
  - algebraic_product(A, B)
  - bounded_sum(A, B)
  - bounded_difference(A, B)
