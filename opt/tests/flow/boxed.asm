; The runtime of a small language with tagged function values, for the programs in `dispatch.rs`.
; A function is TAG + its offset in the ROM. A closure is TAG + CAPTURES + the address of a record that holds its
; code, a count and that many words, which the callee finds in front of its arguments and removes.
%define TAG 0x7F800000
%define CAPTURES 0x00200000

_apply:
  mov R8, R0
  and R8, 0xFFC00000
  ine R8, TAG
  jt R8, _not_a_function
  mov R8, R0
  and R8, CAPTURES
  and R0, 0x001FFFFF
  jt R8, _apply_closure
  or R0, 0x20000000
  jmp R0
_apply_closure:
  pop R9
  mov R8, [R0+1]
_capture:
  mov R10, R0
  iadd R10, R8
  mov R10, [R10+1]
  push R10
  isub R8, 1
  jt R8, _capture
  push R9
  mov R0, [R0]
  jmp R0
_not_a_function:
  out GPU_ClearColor, R0
  hlt

; square(x)
_square:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  imul R0, R0
  pop BP
  ret

; swap(a, b) gives b in R0 and a in R2, and changes its arguments on the way.
_swap:
  mov R2, [SP+1]
  mov R0, [SP+2]
  mov [SP+1], R0
  mov [SP+2], R2
  ret

; line(x) gives slope * x + offset, both captured.
_line:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  mov R1, [BP+4]
  imul R0, R1
  mov R1, [BP+3]
  iadd R0, R1
  pop BP
  mov R6, [SP]
  iadd SP, 3
  jmp R6

; total(count, ...)
_total:
  mov R0, 0
  mov R1, [SP+1]
_total_next:
  lea R2, [SP+1]
  iadd R2, R1
  mov R2, [R2]
  iadd R0, R2
  isub R1, 1
  jt R1, _total_next
  ret

; find(key) looks through the pairs from address 100, and halts if the key is not there.
_find:
  mov R2, [SP+1]
  mov R1, 100
_find_next:
  mov R0, [R1]
  jf R0, _missing
  iadd R1, 2
  ine R0, R2
  jt R0, _find_next
  mov R0, [R1-1]
  ret
_missing:
  hlt
