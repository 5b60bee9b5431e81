steps: []
answer:
  positions: [3]
  partners: [6]
  child: '37285164'
