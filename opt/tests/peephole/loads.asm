;; a word just loaded
  mov R1, [R0+8]
  mov R2, [R0+8]
;; =>
  mov R1, [R0+8]
  mov R2, R1

;; the first load changed the base
  mov R2, [R2+8]
  mov R1, [R2+8]

;; a store may have changed the word
  mov R1, [R0+8]
  mov [R3], R3
  mov R2, [R0+8]
