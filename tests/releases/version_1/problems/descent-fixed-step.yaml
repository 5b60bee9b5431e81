# After Hagan, Demuth and Beale, Neural Network Design, chapter 9; the givens are recalled.
method: descent
question: Take four steps with each learning rate, and say which rate is stable.
minimize: x1^2 + 25x2^2
start: [0.5, 0.5]
iterations: 4
parts:
  - {step: 0.01}
  - {step: 0.05}   # above 2/50, where 50 is the Hessian's largest eigenvalue
