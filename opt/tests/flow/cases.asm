;; saved registers, stack arguments and a result in an odd register, with no frame
;; _f: lifted
  push R0
  push R1
  call _f
  iadd SP, 2
  mov R0, R9
  jmp _end
_f:
  push R2
  mov R2, [SP+2]
  mov R9, [SP+3]
  isub R9, R2
  pop R2
  ret

;; an error exit that is reached at several depths
;; _f: lifted
  call _f
  jmp _end
_f:
  jf R0, _fail
  push R1
  jf R2, _fail
  pop R0
  ret
_fail:
  hlt

;; an argument's address, made from a copy of SP, is still the argument's
;; _f: lifted
  push R1
  call _f
  pop R3
  jmp _end
_f:
  isub SP, 3
  mov R0, SP
  iadd R0, 4
  call _double
  iadd SP, 3
  mov R0, [SP+1]
  ret
_double:
  mov R2, [R0]
  iadd R2, R2
  mov [R0], R2
  ret

;; a list of pushed arguments, ended by zero
;; _sum: lifted
;; start: lifted
  mov R4, 0
  push R4
  push R1
  push R2
  push R3
  call _sum
  iadd SP, 4
  mov R1, R0
  push R4
  push R2
  call _sum
  iadd SP, 2
  jmp _end
_sum:
  mov R0, 0
  lea R5, [SP+1]
_more:
  mov R6, [R5]
  iadd R5, 1
  iadd R0, R6
  jt R6, _more
  mov R5, 0
  ret

;; a list that is laid out through BP, and changed by the callee
;; _negate: lifted
;; _f: lifted
  call _f
  jmp _end
_f:
  push BP
  mov BP, SP
  isub SP, 3
  mov [BP-1], R1
  mov [BP-2], R2
  mov [BP-3], R3
  and R0, 1
  iadd R0, 1
  call _negate
  mov R1, [BP-1]
  mov R2, [BP-2]
  mov R3, [BP-3]
  mov SP, BP
  pop BP
  ret
_negate:
  lea R5, [SP+1]
  iadd R5, R0
  mov R6, [R5]
  isgn R6
  mov [R5], R6
  ret

;; a list whose length depends on data
;; _f: moves SP by an amount that varies
;; _pick: walks over a list of arguments of any length
;; start: lifted
  call _f
  jmp _end
_f:
  push BP
  mov BP, SP
  and R0, 15
  iadd R0, 30
_fill:
  push R0
  isub R0, 1
  jt R0, _fill
  mov R0, 28
  call _pick
  mov SP, BP
  pop BP
  ret
_pick:
  lea R5, [SP+1]
  iadd R5, R0
  mov R0, [R5]
  ret

;; a callee that works in its caller's frame
;; _f: uses the address of its frame as a whole
;; _bump: lifted
  call _f
  jmp _end
_f:
  push BP
  mov BP, SP
  push R1
  call _bump
  pop R0
  pop BP
  ret
_bump:
  mov R2, [BP-1]
  iadd R2, 7
  mov [BP-1], R2
  ret

;; a callee that reads its caller's saved BP
;; _f: calls code that reads past its frame
  mov BP, R1
  call _f
  jmp _end
_f:
  push BP
  mov BP, SP
  call _peek
  pop BP
  ret
_peek:
  mov R0, [SP+1]
  ret

;; a helper that finds its caller's arguments for it
;; _locate: returns an address on its caller's stack
;; start: calls code that may not return in the usual way
  push R1
  call _locate
  mov R0, [R0]
  pop R2
  jmp _end
_locate:
  lea R0, [SP+1]
  ret

;; an address of an argument that is merely left over
;; _f: lifted
  push R1
  call _f
  pop R2
  jmp _end
_f:
  lea R8, [SP+1]
  mov R0, [R8]
  ret

;; a callee that removes its arguments
;; _f: lifted
;; start: calls code that may not return in the usual way
  push R3
  push R1
  push R2
  call _f
  pop R1
  jmp _end
_f:
  mov R0, [SP+1]
  mov R2, [SP+2]
  imul R0, R2
  pop R7
  iadd SP, 2
  jmp R7

;; the same through a register: nothing pushes on the caller's behalf, so nothing is assumed
;; start: calls through a register, perhaps to code that moves SP
  push R3
  push R1
  mov R4, _f
  call R4
  pop R1
  jmp _end
_f:
  mov R0, [SP+1]
  pop R7
  iadd SP, 1
  jmp R7

;; a thunk that adds one argument, which the caller removes
;; _thunk: jumps through a register with SP moved
;; start: calls code that may not return in the usual way
  push R3
  push R1
  mov R4, _f
  call _thunk
  iadd SP, 2
  pop R1
  jmp _end
_thunk:
  pop R5
  push R2
  push R5
  jmp R4
_f:
  mov R0, [SP+1]
  mov R2, [SP+2]
  isub R0, R2
  ret

;; returning two levels at once
;; _abort: returns with SP moved
;; _f: calls code that may not return in the usual way
  call _f
  jmp _end
_f:
  call _abort
  mov R0, 5
  ret
_abort:
  iadd SP, 1
  ret

;; a stack of its own
;; _f: loads SP with an address that is not in its frame
  call _f
  jmp _end
_f:
  mov R8, SP
  mov SP, 5000
  push R1
  mov R0, [4999]
  mov SP, R8
  ret

;; SP and BP parked in globals around inline assembly
;; _f: uses the address of its frame as a whole
;; start: lifted
  call _f
  jmp _end
_f:
  push BP
  mov BP, SP
  push R1
  mov [20], SP
  mov [21], BP
  push R2
  mov BP, [21]
  mov SP, [20]
  pop R0
  pop BP
  ret

;; a parked SP that a pointer may have changed
;; _f: loads SP with an address that is not in its frame
  call _f
  jmp _end
_f:
  push R1
  push R2
  mov [20], SP
  mov R4, 20
  mov R5, [R4]
  iadd R5, 1
  mov [R4], R5
  mov SP, [20]
  pop R0
  ret

;; a jump through a table in the middle of a frame
;; _f: jumps to a computed or numeric address
  call _f
  jmp _end
_f:
  push R1
  and R0, 1
  mov R4, _table
  iadd R4, R0
  mov R4, [R4]
  jmp R4
_even:
  pop R2
  ret
_odd:
  pop R3
  ret
_table:
  pointer _even, _odd

;; recursion that is meant to run out of stack
;; _f: is recursive and never returns
  jt R0, _end
  call _f
_f:
  call _f
  ret

;; a main loop that is reached through a pointer and calls through one
;; _main: lifted
  mov R4, _tick
  mov [30], R4
  mov R4, _main
  call R4
_main:
  mov R4, [30]
  call R4
  jmp _main
_tick:
  out GPU_ClearColor, R0
  iadd R0, 1
  wait
  ret

;; CMPS into one of its own operands
;; _f: compares into one of CR, SR and DR
;; start: lifted
  call _f
  jmp _end
_f:
  mov [30], R1
  mov [31], R1
  mov SR, 30
  mov DR, 31
  mov CR, 1
  cmps CR
  mov R0, CR
  ret

;; code that a kept routine jumps into
;; _shared: is part of _f, which is kept
  call _shared
  call _f
  jmp _end
_f:
  mov SR, 30
  mov DR, 31
  mov CR, 1
  cmps CR
_shared:
  iadd R0, R1
  ret
