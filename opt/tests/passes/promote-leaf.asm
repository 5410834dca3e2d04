;; needs: dce omit-frame-pointers

;; fires: a local of a function without calls
isub SP, 1 / read R0 / mov [SP], R0 / mov R1, [SP] / show R1 / iadd SP, 1 / ret

;; stays: a word that an index may reach
isub SP, 2 / read R0 / mov [SP+1], R0 / lea R1, [SP+1] / read R2 / isub R2, 48271 / iadd R1, R2
mov R3, 9 / mov [R1], R3 / mov R1, [SP+1] / show R1 / iadd SP, 2 / ret

;; fires: the index of the array beside it
isub SP, 5 / mov R0, 0 / mov [SP+4], R0
_top: / mov R0, [SP+4] / ilt R0, 4 / jf R0, _end / lea R1, [SP] / mov R0, [SP+4] / iadd R1, R0 / mov [R1], R0
iadd R0, 1 / mov [SP+4], R0 / jmp _top / _end: / mov R0, [SP+3] / show R0 / iadd SP, 5 / ret

;; stays: an index that the array runs into
isub SP, 5 / mov R0, 0 / mov [SP+4], R0
_top: / mov R0, [SP+4] / ilt R0, 5 / jf R0, _end / lea R1, [SP] / mov R0, [SP+4] / show R0 / iadd R1, R0
mov R2, 6 / mov [R1], R2 / mov R0, [SP+4] / iadd R0, 1 / mov [SP+4], R0 / jmp _top / _end: / iadd SP, 5 / ret
