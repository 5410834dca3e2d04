;; a jump to the next line
  jmp _next
_unused:
_next:
;; =>
_unused:
_next:

;; a branch over a jump
  jt R0, _over
  jmp _far
_over:
  wait
_far:
;; =>
  jf R0, _far
_over:
  wait
_far:

;; unreachable instructions
  jt R0, _end
  hlt
  wait
_end:
;; =>
  jt R0, _end
  hlt
_end:

;; data lies in between
  jmp _next
  integer 5
_next:

;; something else leads to the jump
  jt R1, _shared
  jt R0, _over
_shared:
  jmp _far
_over:
  wait
_far:

;; two taken labels stay apart
  mov R1, _a
  mov R2, _b
  ieq R1, R2
  mov R2, 0
_a:
  jmp _b
_b:
