;; needs: dce promote-leaf promote-regs omit-frame-pointers register-arguments

;; fires: a function called both ways
enter 1 / read R0 / mov [SP], R0 / call _other / read R0 / mov [SP], R0 / call _other
mov R1, [_table] / call R1 / leave
_other: / mov R0, [SP+1] / show R0 / imul R0, 3 / show R0 / imul R0, R0 / show R0 / ret / _table: / pointer _other

;; stays: a function called only through a pointer
enter 1 / read R0 / mov [SP], R0 / mov R1, [_table] / call R1 / leave
_other: / mov R0, [SP+1] / show R0 / ret / _table: / pointer _other
