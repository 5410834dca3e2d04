;; by zero and one
  shl R1, 0
  shl R2, 1
;; =>
  iadd R2, R2

;; to the right
  shl R1, -1
