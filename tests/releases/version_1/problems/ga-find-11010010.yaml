# Source: the course's exam guide, chapter 6, question 1.
method: ga
title: looking for 11010010
question: >
  A genetic algorithm searches for the string 11010010. A string's fitness is minus the number of
  bits in which it differs from that. Evaluate the five strings and drop the worst. Cross the first
  two after bit 3, flip bit 4 of the second child, and evaluate the result.
population: [01001010, 10011011, 01100001, 10100110, 01010011]
maximize: {match: 11010010}
# The question names its parents. No wheel could, since every fitness is negative.
selection: {count: 4, chosen: [1, 2, 4, 5]}
crossover: {pairs: [[1, 2]], cuts: [3]}
mutation: {sites: [[2, 4]]}
