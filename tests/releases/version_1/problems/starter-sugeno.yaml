method: sugeno
variables:
  x:
    range: [0, 10]
    terms: {small: {falling: [2, 7]}, large: {rising: [2, 7]}}
  y:
    range: [0, 10]
    terms: {low: {triangle: [0, 0, 8]}, high: {triangle: [4, 10, 10]}}
# Each rule ends in a number or a formula. The output needs no declaring.
rules:
  - if x is small and y is low then z = x + y + 1
  - if x is small and y is high then z = 2y - 3
  - if x is large and y is low then z = 3x
  - if x is large and y is high then z = 20
at: {x: 4, y: 7}
# and: product
# data: points.csv   # in place of `at`, with a column for each input
