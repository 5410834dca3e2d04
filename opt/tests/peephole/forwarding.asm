;; a word just stored
  mov [100], R1
  mov R2, [100]
  mov R1, [100]
;; =>
  mov [100], R1
  mov R2, R1

;; past a store to a neighbour
  mov [SP-1], R1
  mov [SP-2], R2
  mov R3, [SP-1]
;; =>
  mov [SP-1], R1
  mov [SP-2], R2
  mov R3, R1

;; a store through another pointer may hit it
  mov [100], R1
  mov [R2], R3
  mov R0, [100]

;; so does a store to its mirror
  mov [100], R1
  mov [0x40000064], R3
  mov R0, [100]

;; and so may SETS
  mov [100], R1
  sets
  mov R0, [100]

;; the register has changed
  mov [100], R1
  in R1, RNG_CurrentValue
  mov R0, [100]

;; the load is volatile
  mov [100], R1
  mov R0, [100] ;@v

;; a frame ends in between
  mov [100], R1
  wait
  mov R0, [100]
