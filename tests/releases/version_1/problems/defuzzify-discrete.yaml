# The set is that of UGC NET July 2016, paper III, question 65, which prints the grade first.
method: defuzzify
title: a discrete set
question: Find the centroid of the set, and its point of highest membership.
pairs: grade-first
set: {(0.3, 1), (0.6, 2), (1, 3), (0.7, 4), (0.2, 5)}
defuzzifier: [centroid, max membership]
