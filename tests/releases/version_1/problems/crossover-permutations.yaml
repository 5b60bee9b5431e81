# Source: Eiben and Smith, Introduction to Evolutionary Computing, section 4.5, as retold in
# reading notes.
method: crossover
question: Cross the two permutations by PMX, by order and by cycles.
parents: [123456789, 937826514]
parts:
  - {kind: pmx, cuts: [3, 7]}
  - {kind: order, cuts: [3, 7]}
  - {kind: cycle}
