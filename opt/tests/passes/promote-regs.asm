;; needs: dce omit-frame-pointers

;; fires: a local that is kept over a call
isub SP, 1 / read R0 / mov [SP], R0 / call _other / mov R1, [SP] / show R1 / iadd SP, 1 / ret
_other: / show 1 / ret

;; stays: the callee writes it through a pointer
isub SP, 2 / read R0 / mov [SP], R0 / lea R1, [SP] / call _other / mov R1, [SP] / show R1 / iadd SP, 2 / ret
_other: / mov R2, 9 / mov [R1], R2 / ret
