# The tolerance relation of a solved question at ques10.com/p/48017.
method: alpha-cut
title: a tolerance relation
question: Turn R into crisp relations at the levels 0.5 and 0.8.
relation: |
  1    0.8  0    0.1  0.2
  0.8  1    0.4  0    0.9
  0    0.4  1    0    0
  0.1  0    0    1    0.5
  0.2  0.9  0    0.5  1
alphas: [0.5, 0.8]
