# The canned-food factory of dinioxide.blogspot.com/2016/04/metode-tsukamoto.html.
method: tsukamoto
title: a factory's production
question: How many cans should be made when the demand is 4000 and 300 are in stock?
variables:
  demand: {range: [1000, 5000], terms: {down: {falling: [1000, 5000]}, up: {rising: [1000, 5000]}}}
  stock: {range: [100, 600], terms: {few: {falling: [100, 600]}, many: {rising: [100, 600]}}}
  production: {range: [2000, 7000], terms: {less: {falling: [2000, 7000]}, more: {rising: [2000, 7000]}}}
rules:
  - if demand is down and stock is many then production is less
  - if demand is down and stock is few then production is less
  - if demand is up and stock is many then production is more
  - if demand is up and stock is few then production is more
at: {demand: 4000, stock: 300}
