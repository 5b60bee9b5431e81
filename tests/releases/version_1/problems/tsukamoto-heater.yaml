# This project's own numbers: one input, and sigmoids for the output's terms.
method: tsukamoto
title: a heater
question: Find the heater's power at 12, 16 and 21 degrees.
variables:
  room:
    range: [10, 25]
    terms: {cold: {falling: [8, 24]}, warm: {rising: [11, 27]}}
  power:
    range: [0, 10]
    terms:
      low: {sigmoid: {slope: -1, center: 4}}
      high: {sigmoid: {slope: 1, center: 6}}
rules:
  - if room is cold then power is high
  - if room is warm then power is low
at: [{room: 12}, {room: 16}, {room: 21}]
