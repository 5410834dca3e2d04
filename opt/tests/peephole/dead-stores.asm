;; an overwritten store
  mov [100], R1
  mov R3, [101]
  mov [100], R2
;; =>
  mov R3, [101]
  mov [100], R2

;; a load through a pointer may read it
  mov [100], R1
  mov R3, [R0]
  mov [100], R2

;; a branch leaves with it
  mov [100], R1
  jt R0, _end
  mov [100], R2
_end:

;; the pointer may lead to the memory card
  mov [R0], R1
  mov [R0], R2

;; BP is any pointer unless it came from SP
  mov BP, R0
  mov [BP-1], R1
  mov [BP-1], R2

;; it is volatile
  mov [100], R1 ;@v
  mov [100], R2
