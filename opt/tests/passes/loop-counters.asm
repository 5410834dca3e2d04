;; needs: profile dce constant-folding

;; fires: an index into structures
mov R1, 0 / _top: / mov R0, R1 / imul R0, 4 / mov R0, [R0+9] / show R0 / iadd R1, 1 / mov R0, R1 / ilt R0, 20
jt R0, _top / ret

;; fires: a bound below the start, so one round, among others
mov R3, 30 / _outer: / mov R2, [9] / isub R2, 5 / iadd R2, R3 / mov R1, 0
_top: / show 1 / iadd R1, 1 / mov R0, R1 / ilt R0, R2 / jt R0, _top / show 2 / isub R3, 1 / jt R3, _outer / ret

;; fires: a bound of INT_MAX, which the counter never passes
mov R0, 0x7FFFFFFF / mov [9], R0 / isub R0, 3 / mov [8], R0 / mov R2, [9] / mov R1, [8]
 mov R0, R1 / ile R0, R2 / jf R0, _end
_top: / read R0 / and R0, 255 / jf R0, _end / iadd R1, 1 / mov R0, R1 / ile R0, R2 / jt R0, _top / show 0 / _end: / ret

;; stays: a counter that doubles
mov R1, 1 / _top: / show R1 / imul R1, 2 / mov R0, R1 / ilt R0, 99 / jt R0, _top / ret
