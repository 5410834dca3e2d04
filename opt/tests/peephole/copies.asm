;; the original in place of its copy
  mov R2, R1
  iadd R3, R2
;; =>
  mov R2, R1
  iadd R3, R1

;; an address taken only to load from it
  lea R1, [R2+2]
  mov R1, [R1]
;; =>
  mov R1, [R2+2]

;; a load straight into its destination
  mov R4, [100]
  mov R1, R4
;; =>
  mov R1, [100]

;; a copy and an addition
  mov R1, R2
  iadd R1, 4
;; =>
  lea R1, [R2+4]

;; the original has changed
  mov R2, R1
  not R1
  iadd R3, R2

;; the frame keeps its links
  push BP
  mov BP, SP
  mov R1, [BP-1]
  mov SP, BP
  pop BP
