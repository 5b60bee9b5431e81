# The tipping example in simpful's tests, which expect 14.7778.
method: sugeno
title: the tipper
question: Find the tip for service rated 4 and food rated 8.
variables:
  service:
    range: [0, 10]
    terms: {poor: {triangle: [0, 0, 5]}, good: {triangle: [0, 5, 10]}, excellent: {triangle: [5, 10, 10]}}
  food:
    range: [0, 10]
    terms: {rancid: {triangle: [0, 0, 10]}, delicious: {triangle: [0, 10, 10]}}
rules:
  - if service is poor or food is rancid then tip = 5
  - if service is good then tip = 15
  - if service is excellent or food is delicious then tip = 5 + service + food
at: {service: 4, food: 8}
