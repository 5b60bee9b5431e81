method: sugeno
variables:
  x: {range: [0, 10], terms: {low: {falling: [0, 8]}, high: {sigmoid: {slope: 1, center: 5}}}}
  y: {range: [0, 10], terms: {low: {z: [0, 8]}, high: {rising: [2, 10]}}}
rules: |
  if x is very low and not (y is high or y is somewhat low) then z = 2x + y^2 - 1 with 0.5
  if x is high or y is not low then z = exp(-x) + 3
at: {x: 3, y: 4}
