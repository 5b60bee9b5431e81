steps:
- row: 1
  gradient: [0, -2]
  step: 0.25
  point: [0, 0.5]
  value: -0.5
- row: 2
  gradient: [-1, 0]
  step: 0.5
  point: [0.5, 0.5]
  value: -0.75
- row: 3
  gradient: [0, -1]
  step: 0.25
  point: [0.5, 0.75]
  value: -0.875
answer:
  point: [0.5, 0.75]
  value: -0.875
  converged: false
