; traps: a caller that ignores a result left on the stack must still reserve its word
; expect: 00000000
; end: halt
; flags: -O0 -fomit-frame-pointers -fdce -fforward-loads -fdead-stores
  in R0, RNG_CurrentValue
  call _routine_2
  hlt
_routine_2:
  push R0
  call _routine_0
  iadd SP, 1
  call _routine_1
  ret
_routine_1:
  push R0
  call _routine_0
  pop R0
  out GPU_ClearColor, R0
  ret
_routine_0:
  push BP
  mov [SP+2], R0
  isub R0, R0
  pop BP
  ret
