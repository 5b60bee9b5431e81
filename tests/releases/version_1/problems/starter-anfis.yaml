method: anfis
variables:
  x:
    range: [0, 10]
    terms: {A1: {bell: {a: 4, b: 1, c: 1}}, A2: {bell: {a: 4, b: 1, c: 7}}}
  y:
    range: [0, 10]
    terms: {B1: {bell: {a: 2, b: 1, c: 2}}, B2: {bell: {a: 3, b: 1, c: 7}}}
rules:
  - if x is A1 and y is B1 then f = 2x + y + 1
  - if x is A2 and y is B2 then f = x - y + 6
at: {x: 3, y: 4}
# To train it, give patterns and a number of epochs:
# inputs: [[1, 2], [3, 4], [5, 1], [8, 8], [2, 9], [9, 3], [6, 6]]
# targets: [5, 9, 10, 6, 1, 13, 7]
# epochs: 20
# With `terms: 3` in place of an input's terms, three bells are spread over its range.
