method: fuzzy
range: [0, 10]
sets:
  A: {gaussian: {mean: 4, sigma: 1.5}}
  B: {bell: {a: 2, b: 3, c: 5}}
  C: {sigmoid: {slope: 2, center: 5}}
  D: {pi: [1, 3, 5, 8], height: 0.8}
  E: {points: [[0, 0], [2, 1], [5, 0]], clip: 0.6}
  F: triangle(x; 1, 2, 4)
find: ["cut(A or B, 0.5)", height(C and D), core(very E or not F)]
