;; a jump to a jump to a jump
  jt R0, _a
  wait
_a:
  jmp _b
_b:
  jmp _c
_c:
;; =>
  jt R0, _c
  wait
_a:
  jmp _c
_b:
  jmp _c
_c:

;; a branch to the same test
  jf R0, _a
  wait
_a:
  jf R0, _b
  wait
_b:
;; =>
  jf R0, _b
  wait
_a:
  jf R0, _b
  wait
_b:

;; a test of another register
  jf R0, _a
  wait
_a:
  jf R1, _b
  wait
_b:

;; a circle of jumps has no end
  jt R0, _end
_a:
  jmp _b
_b:
  jmp _a
_end:
