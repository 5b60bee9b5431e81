# The tipper of MATLAB's Fuzzy Logic Toolbox, as listed in pyfuzzylite's examples. MATLAB's page on
# evalfis gives 7.0169, 14.4585 and 20.3414 for these points.
method: mamdani
title: the tipper
question: Find the tip, in percent, for three meals rated out of 10 for service and for food.
variables:
  service:
    range: [0, 10]
    terms:
      poor: {gaussian: {mean: 0, sigma: 1.5}}
      good: {gaussian: {mean: 5, sigma: 1.5}}
      excellent: {gaussian: {mean: 10, sigma: 1.5}}
  food:
    range: [0, 10]
    terms:
      rancid: {trapezoid: [0, 0, 1, 3]}
      delicious: {trapezoid: [7, 9, 10, 10]}
  tip:
    range: [0, 30]
    terms:
      cheap: {triangle: [0, 5, 10]}
      average: {triangle: [10, 15, 20]}
      generous: {triangle: [20, 25, 30]}
rules:
  - if service is poor or food is rancid then tip is cheap
  - if service is good then tip is average
  - if service is excellent or food is delicious then tip is generous
at:
  - {service: 2, food: 1}
  - {service: 4, food: 5}
  - {service: 7, food: 8}
# MATLAB sums over 101 points. Remove this line for the exact centroid.
samples: 101
