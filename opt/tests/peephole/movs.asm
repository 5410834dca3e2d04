;; a move straight back
  mov R1, R2
  mov R2, R1
;; =>
  mov R1, R2

;; a constant that the register still holds
  mov R1, 7
  out GPU_ClearColor, R1
  mov R1, 7
;; =>
  mov R1, 7
  out GPU_ClearColor, R1

;; a word stored back where it came from
  mov R1, [100]
  mov [100], R1
;; =>
  mov R1, [100]

;; a chain of loads
  mov R1, [R1]
  mov R1, [R1]

;; a write to the memory card is an event
  mov R1, [0x30000000]
  mov [0x30000000], R1

;; the callee changes the register
  mov R1, 7
  call _spoil
  mov R1, 7
  jmp _end
_spoil:
  mov R1, 8
  ret
_end:
