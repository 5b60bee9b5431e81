# The course's six-element set. It was also set at Mumbai University (Soft Computing, December 2013).
method: alpha-cut
title: the six-element set
question: List the α-cut and the strong α-cut of A at each of its grades.
# Pairs are (element, grade). With no `alphas`, every grade is a level.
set: {(1, 0.2), (2, 0.5), (3, 0.8), (4, 1), (5, 0.7), (6, 0.3)}
