steps: []
answer:
  total: 80
  mean: 16
  probability: [0.15, 0.375, 0.075, 0.3, 0.1]
  cumulative: [0.15, 0.525, 0.6, 0.9, 1]
  expected_count: [0.75, 1.875, 0.375, 1.5, 0.5]
  draws: [0.63, 0.11, 0.94, 0.37, 0.55]
  chosen: [4, 1, 5, 2, 3]
  actual_count: [1, 1, 1, 1, 1]
