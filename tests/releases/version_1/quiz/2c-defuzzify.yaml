method: defuzzify
question: Sketch the union of the two output sets. Defuzzify it by each method named.
sets:
- trapezoid: [0, 3, 6, 7]
  height: 0.9
- triangle: [4, 8, 10]
  height: 1
defuzzifier: [centroid, weighted-average, center-of-sums]
centers: centroid
