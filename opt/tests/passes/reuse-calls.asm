;; needs: dce promote-leaf promote-regs constant-folding

;; fires: the length of a string, taken twice
enter 1 / read R0 / mov [40], R0 / mov R0, 40 / mov [SP], R0 / call _length / show R0
mov R0, 40 / mov [SP], R0 / call _length / show R0 / leave
_length: / mov R0, [SP+1] / _next: / mov R1, [R0] / iadd R0, 1 / jt R1, _next / ret

;; stays: the string grows in between
enter 1 / read R0 / mov [40], R0 / mov R0, 40 / mov [SP], R0 / call _length / show R0 / mov [41], R0
mov R0, 40 / mov [SP], R0 / call _length / show R0 / leave
_length: / mov R0, [SP+1] / _next: / mov R1, [R0] / iadd R0, 1 / jt R1, _next / ret

;; stays: the callee reads a port
call _roll / show R0 / call _roll / show R0 / ret
_roll: / read R0 / ret

;; stays: the callee writes through its argument
enter 1 / mov R0, 40 / mov [SP], R0 / call _count / show R0 / mov R0, 40 / mov [SP], R0 / call _count / show R0 / leave
_count: / mov R1, [SP+1] / mov R0, [R1] / iadd R0, 1 / mov [R1], R0 / ret
