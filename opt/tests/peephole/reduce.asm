;; by one, two and zero
  imul R1, 1
  idiv R1, 1
  imul R2, 2
  imul R3, 0
;; =>
  iadd R2, R2
  xor R3, R3

;; a signed division is no shift
  idiv R1, 2

;; a float times zero keeps its sign
  fmul R1, 0.0
