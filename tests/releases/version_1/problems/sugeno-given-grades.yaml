# This project's own numbers, for a question that gives the grades and no shapes.
method: sugeno
title: from given grades
question: >
  At x = 3 the grades of small and large are 0.7 and 0.2, and at y = 5 those of low and high are
  0.4 and 0.9. Find z, taking first the minimum and then the product for "and".
rules:
  - if x is small and y is low then z = x + y
  - if x is small and y is high then z = 2x + y
  - if x is large and y is high then z = 3x + 2y - 4
# `value` is there for the formulas.
at:
  x: {value: 3, small: 0.7, large: 0.2}
  y: {value: 5, low: 0.4, high: 0.9}
parts:
  - {and: min}
  - {and: product}
