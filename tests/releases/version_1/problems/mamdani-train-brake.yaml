# A "design a controller" question, which leaves the terms and rules to the student.
# The design here is this project's own.
method: mamdani
title: a train's brake
question: >
  A train nears a station. Design a controller for the brake from the train's speed and its
  distance to the platform, and find the braking at 70% of top speed with 110 m to go.
variables:
  speed:
    range: [0, 100]
    terms:
      slow: {falling: [0, 40]}
      medium: {triangle: [0, 40, 80]}
      fast: {rising: [40, 80]}
  distance:
    range: [0, 500]
    terms:
      close: {falling: [50, 200]}
      near: {triangle: [50, 200, 350]}
      far: {rising: [200, 350]}
  brake:
    range: [0, 100]
    terms:
      off: {triangle: [0, 0, 30]}
      light: {triangle: [0, 30, 60]}
      firm: {triangle: [30, 60, 90]}
      full: {rising: [60, 90]}
rules:
  rows: speed
  columns: distance
  output: brake
  table:
    - [light, off, off]
    - [firm, light, off]
    - [full, firm, light]
at: {speed: 70, distance: 110}
