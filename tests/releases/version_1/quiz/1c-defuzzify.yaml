method: defuzzify
question: Sketch the union of the two output sets. Defuzzify it by each method named.
sets:
- trapezoid: [0, 2, 6, 9]
  height: 0.4
- triangle: [4, 10, 13]
  height: 1
defuzzifier: [centroid, weighted-average, center-of-sums]
centers: centroid
