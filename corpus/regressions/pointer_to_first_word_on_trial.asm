; traps: a pointer to the first word of a slot looks like a plain access once the word that held it is promoted
; expect: 0000BC8F
; end: halt
; flags: -O0 -fpromote-leaf -fdce -finline
  call _main
  hlt
_show:
  push BP
  mov BP, SP
  isub SP, 5
  lea R0, [BP+2]
  mov [BP-1], R0
  lea R1, [BP-5]
  in R2, MEM_Connected
  iadd R1, R2
  mov [R1], R2
  mov R0, [BP-1]
  mov R0, [R0]
  out GPU_ClearColor, R0
  mov SP, BP
  pop BP
  ret
_main:
  in R1, RNG_CurrentValue
  in R1, RNG_CurrentValue
  push R1
  call _show
  pop R1
  ret
