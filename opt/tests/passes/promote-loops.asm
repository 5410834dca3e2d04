;; needs: dce

;; fires: a global that a loop adds to
mov R1, 20 / _top: / mov R0, [5] / iadd R0, R1 / mov [5], R0 / isub R1, 1 / jt R1, _top / mov R0, [5] / show R0 / ret

;; stays: a pointer may reach it in every round
read R2 / iadd R2, 4 / mov R2, [R2] / iadd R2, 5 / mov R1, 20
_top: / mov R0, [5] / iadd R0, R1 / mov [R2], R0 / isub R1, 1 / jt R1, _top / mov R0, [5] / show R0 / ret

;; stays: each write to the memory card is an event
mov R1, 3 / _top: / show R1 / mov [0x30000000], R1 / isub R1, 1 / jt R1, _top / ret
