;; needs: dce promote-leaf promote-regs omit-frame-pointers

;; fires: an array in a function that is not recursive
enter 4 / lea R1, [BP-4] / read R0 / iadd R1, R0 / mov [R1], R0 / mov R0, [BP-3] / show R0 / leave

;; stays: an array in a recursive function
enter 4 / read R0 / mov [BP-3], R0 / and R0, 4 / jt R0, _end / call _case
_end: / lea R1, [BP-3] / mov R0, [9] / iadd R1, R0 / mov R0, [R1] / show R0 / leave
