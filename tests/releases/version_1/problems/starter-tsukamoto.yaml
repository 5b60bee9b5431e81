method: tsukamoto
variables:
  load:
    range: [0, 10]
    terms: {light: {falling: [2, 7]}, heavy: {rising: [2, 7]}}
  dirt:
    range: [0, 100]
    terms: {low: {falling: [20, 60]}, high: {rising: [20, 60]}}
  # Each term of the output must only rise or only fall.
  spin:
    range: [400, 1200]
    terms: {slow: {falling: [400, 1200]}, fast: {rising: [400, 1200]}}
rules:
  - if load is light and dirt is low then spin is slow
  - if load is light and dirt is high then spin is slow
  - if load is heavy and dirt is low then spin is slow
  - if load is heavy and dirt is high then spin is fast
at: {load: 5, dirt: 50}
# and: product
