# Made for softcalc: a hill that is not a quadratic, so each step is found numerically.
method: descent
question: Climb from (1, 1) by steepest ascent until the gradient is shorter than 0.1.
maximize: 2xy + 2y - x^4 - 2y^2
start: [1, 1]
tolerance: 0.1
