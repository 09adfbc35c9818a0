train:
  epochs: 20
  precision: 16-mixed
