# The trapezoid and the level 0.2 are from scikit-fuzzy's tests of defuzzification.
method: alpha-cut
title: a trapezoid
question: Find the intervals that the trapezoid (0, 6, 7, 10) gives at the levels 0, 0.2, 0.5 and 1.
set: {trapezoid: [0, 6, 7, 10]}
alphas: [0, 0.2, 0.5, 1]
