;; needs: dce omit-frame-pointers

;; fires: a local of a function without calls
isub SP, 1 / read R0 / mov [SP], R0 / mov R1, [SP] / show R1 / iadd SP, 1 / ret

;; stays: a word that an index may reach
isub SP, 2 / read R0 / mov [SP+1], R0 / lea R1, [SP+1] / read R2 / isub R2, 48271 / iadd R1, R2
mov R3, 9 / mov [R1], R3 / mov R1, [SP+1] / show R1 / iadd SP, 2 / ret
