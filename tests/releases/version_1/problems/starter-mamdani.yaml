method: mamdani
variables:
  temperature:
    range: [0, 40]
    terms: {cool: {falling: [10, 20]}, mild: {triangle: [10, 20, 30]}, hot: {rising: [20, 30]}}
  humidity:
    range: [0, 100]
    terms: {dry: {falling: [30, 70]}, damp: {rising: [30, 70]}}
  fan:
    range: [0, 100]
    terms:
      slow: {triangle: [0, 0, 50]}
      medium: {triangle: [20, 50, 80]}
      fast: {triangle: [50, 100, 100]}
# Or a table: {rows: temperature, columns: humidity, output: fan, table: [[slow, slow], ...]}
rules:
  - if temperature is cool then fan is slow
  - if temperature is mild and humidity is dry then fan is slow
  - if temperature is mild and humidity is damp then fan is medium
  - if temperature is hot then fan is fast
# A list of points works too, and so do grades: {temperature: {mild: 0.6, hot: 0.4}, ...}
at: {temperature: 24, humidity: 62}
# defuzzifier: mean of maxima   # or strongest-rule, the shortcut of many exam answers
# and: product
# implication: product
