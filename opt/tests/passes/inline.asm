;; needs: dce promote-leaf promote-regs omit-frame-pointers

;; fires: a function with a local, a loop and a call
enter 1 / read R0 / mov [SP], R0 / call _count / leave
_count: / enter 1 / mov R0, 3 / mov [BP-1], R0 / _top: / call _say / mov R0, [BP-1] / isub R0, 1 / mov [BP-1], R0
jt R0, _top / mov R0, [BP+2] / show R0 / leave
_say: / show 4 / ret

;; stays: a recursive function
read R0 / show R0 / and R0, 4 / jt R0, _end / call _case / show 1 / _end: / ret
