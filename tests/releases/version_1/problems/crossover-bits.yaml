# Source: the course's exam guide, chapter 6, question 2; the two cuts and the mask are ours. The
# guide misprints the child of AND, which is 11001011.
method: crossover
question: Cross the two strings at one point, at two points, by a mask and by AND.
parents: [11001011, 11011111]
parts:
  - {kind: single-point, cuts: [5]}
  - {kind: two-point, cuts: [2, 6]}
  - {kind: uniform, mask: 01100011}
  - {kind: and}
