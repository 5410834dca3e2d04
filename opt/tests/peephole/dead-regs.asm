;; a chain of unread results
  mov R4, [100]
  iadd R4, R1
  mov R5, R4
;; =>

;; a result that no caller reads
  call _f
  jmp _end
_f:
  mov R4, 1
  mov R1, 2
  ret
_end:
;; =>
  call _f
  jmp _end
_f:
  mov R1, 2
  ret
_end:

;; these can fault, or have effects
  idiv R4, R1
  mov R5, [R1]
  in R6, RNG_CurrentValue

;; the register passes through one callee to another
  mov R4, 9
  call _idle
  call _show
  jmp _end
_idle:
  ret
_show:
  out GPU_ClearColor, R4
  ret
_end:

;; MOVS reads registers that it does not name
  mov R11, 2
  mov R12, 100
  mov R13, 200
  movs

;; RET goes to a label that was pushed
  call _f
  hlt
_f:
  mov R5, _there
  push R5
  mov R4, 9
  ret
_there:
  out GPU_ClearColor, R4

;; RET skips a caller
  call _outer
  out GPU_ClearColor, R4
  jmp _end
_outer:
  call _inner
  mov R4, 1
  ret
_inner:
  pop R5
  mov R4, 2
  ret
_end:
