method: fuzzy
sets:
  A: {formula: 1 - x^2, range: [-1, 1]}
  B: {formula: x/(x + 2), elements: 0..4}
  C: {triangle: [1, 2, 4]}
find: ["cut(A, 0.5)", "extend(B, x^2 + 1)", "extend(C, 2x - 1)", "divide(C, C)"]
