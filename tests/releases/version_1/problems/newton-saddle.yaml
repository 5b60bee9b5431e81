# Made for softcalc: the start decides what Newton's method reaches, if anything.
method: newton
question: Apply Newton's method from each start, and name the point that it reaches.
minimize: x^3 - 3x + y^2
tolerance: 0.001
parts:
  - {start: [2, 1]}    # a minimum
  - {start: [-2, 1]}   # a saddle
  - {start: [0, 1]}    # the Hessian is singular
