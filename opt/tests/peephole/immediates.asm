;; constants merge
  iadd R1, 2
  isub R1, 5
;; =>
  isub R1, 3

;; they cancel, past another instruction
  iadd R1, 4
  not R2
  isub R1, 4
;; =>
  not R2

;; the sum wraps to the lowest integer
  iadd R1, 0x7FFFFFFF
  iadd R1, 1
;; =>
  isub R1, 0x80000000

;; the first sum is read
  iadd R1, 2
  mov [100], R1
  iadd R1, 3

;; a branch takes the first sum with it
  iadd R1, 2
  jt R0, _end
  iadd R1, 3
_end:

;; float sums round at each step
  fadd R1, 0.1
  fadd R1, 0.2
