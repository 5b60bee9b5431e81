method: defuzzify
range: [0, 10]
sets:
  - {formula: "1/(1 + (x - 5)^2)", clip: 0.7}
  - {gaussian: {mean: 2, sigma: 1}, height: 0.5}
  - {z: [1, 3]}
