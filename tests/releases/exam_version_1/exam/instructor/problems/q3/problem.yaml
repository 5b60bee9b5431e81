method: fuzzy
question: Find the union and the intersection of A and B, and the complement of A.
sets:
  A: 0.2/1 + 0.7/2 + 1/3 + 0.4/4
  B: 0.5/1 + 0.3/2 + 0.8/3 + 0.9/4
find: [A or B, A and B, not A]
