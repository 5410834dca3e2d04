;; operations that change nothing
  mov R1, R1
  iadd R1, 0
  isub R2, 0
  and R3, -1
;; =>

;; doubling needs no immediate
  imul R1, 2
;; =>
  iadd R1, R1

;; a comment outlives its instruction
  iadd R1, 0 ; no offset yet
;; =>
; no offset yet

;; adding zero changes minus zero
  fadd R1, 0.0
