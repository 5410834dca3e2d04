;; a comparison is 0 or 1 already
  ilt R0, R1
  cib R0
;; =>
  ilt R0, R1

;; two complements cancel
  not R1
  not R1
;; =>

;; two logical negations leave 0 or 1
  bnot R1
  bnot R1
;; =>
  cib R1

;; PUSH and POP of one register
  push R1
  pop R1
;; =>

;; PUSH and POP of two registers are a move
  push R1
  pop R2
;; =>
  mov R2, R1

;; any other value needs its CIB
  iadd R0, R1
  cib R0

;; the complement is read in between
  not R1
  out GPU_ClearColor, R1
  not R1

;; a jump arrives between the two
  jt R2, _between
  not R1
_between:
  not R1

;; the word below SP is read afterwards
  push R1
  pop R1
  mov R2, [SP-1]
