method: fuzzy
sets:
  A: 0.2/a + 0.7/b + 1/c
  B: {a: 0.5, b: 0.3, c: 0.6}
  # A relation is a matrix; the labels are optional. A shape is {triangle: [1, 3, 6]}.
  R: {rows: [a, b, c], columns: [p, q], grades: [0.9 0.1; 0.4 0.8; 0.3 0.5]}
# Later lines may use the names of earlier ones.
find:
  C: A or B
  D: A and not B
  E: C o R                                   # max-min composition
  De Morgan: not (A or B) = not A and not B
# Also: very A, A x B, algebraic_sum(A, B), implies(A, B), cut(A, 0.5), add(A, B), closure(R)
# universe: [a, b, c, d]   # if the sets leave out their elements of grade 0
