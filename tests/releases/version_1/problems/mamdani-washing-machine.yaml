# The washing machine of a solved question at ques10.com/p/48021, with the usual rule table.
# That solution takes the shortcut of part (b), and gets 52 minutes.
method: mamdani
title: a washing machine
question: Design a controller for the wash time, and find the time for 80% dirt and 90% grease.
variables:
  dirt:
    range: [0, 100]
    terms: {SD: {triangle: [0, 0, 50]}, MD: {triangle: [0, 50, 100]}, LD: {triangle: [50, 100, 100]}}
  grease:
    range: [0, 100]
    terms: {SG: {triangle: [0, 0, 50]}, MG: {triangle: [0, 50, 100]}, LG: {triangle: [50, 100, 100]}}
  time:
    range: [0, 60]
    terms:
      VS: {triangle: [0, 0, 10]}
      S: {triangle: [0, 10, 25]}
      M: {triangle: [10, 25, 40]}
      L: {triangle: [25, 40, 60]}
      VL: {triangle: [40, 60, 60]}
# Rows and columns follow the order of the terms above.
rules:
  rows: dirt
  columns: grease
  output: time
  table:
    - [VS, M, L]
    - [S, M, L]
    - [M, L, VL]
at: {dirt: 80, grease: 90}
parts:
  - {defuzzifier: centroid}
  - {defuzzifier: strongest-rule}
