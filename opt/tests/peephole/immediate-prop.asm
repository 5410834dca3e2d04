;; into an operation, a port write and an address
  mov R4, 5
  iadd R1, R4
  mov R5, 3
  out GPU_ClearColor, R5
  mov R6, 100
  mov R2, [R6+1]
;; =>
  iadd R1, 5
  out GPU_ClearColor, 3
  mov R2, [101]

;; two constants
  mov R1, 6
  imul R1, 7
;; =>
  mov R1, 42

;; a branch on a constant
  mov R1, 0
  jt R1, _end
  wait
_end:
;; =>
  mov R1, 0
  wait
_end:

;; the constant is needed afterwards
  mov R2, 5
  iadd R1, R2

;; POW takes no immediate, and infinity has no literal
  mov R4, 2.0
  pow R1, R4
  mov R5, 0x7F800000
  fmin R1, R5

;; a division by zero stays
  mov R1, 6
  idiv R1, 0
