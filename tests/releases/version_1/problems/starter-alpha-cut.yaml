method: alpha-cut
# Also {a: 0.2, b: 0.9}, {(1, 0.2), (2, 0.9)}, or a shape such as {triangle: [2, 5, 9]}.
set: 0.2/a + 0.9/b + 0.5/c + 1/d + 0.7/e + 0/f
# Leave the levels out to cut at every grade.
alphas: [0+, 0.5, 0.7, 1]
# relation: [1 0.8; 0.8 1]   # in place of the set
# pairs: grade-first         # if the question prints (0.2, 1) for element 1
