# Ross's three sets (Fuzzy Logic with Engineering Applications), as solved at ques10.com/p/48018.
# That solution cuts the centroid short, to 4.9, and the weighted average to 5.41.
method: defuzzify
title: three trapezoids
question: Three rules give these output sets. Find a crisp value for their union by every method.
sets:
  C1: {trapezoid: [0, 1, 4, 5], height: 0.3}
  C2: {trapezoid: [3, 4, 6, 7], height: 0.5}
  C3: {trapezoid: [5, 6, 7, 8]}
