;; needs: profile dce constant-folding

;; fires: a few rounds, fully
mov R1, 0 / _top: / show R1 / iadd R1, 1 / mov R0, R1 / ilt R0, 4 / jt R0, _top / ret

;; fires: the characters of a string
mov R1, _text / mov R0, [R1] / _top: / show R0 / iadd R1, 1 / mov R0, [R1] / jt R0, _top / ret / _text: / string "abc"

;; fires: a prime number of rounds, in groups
mov R1, 0 / _top: / mov R0, [R1] / show R0 / iadd R1, 1 / mov R0, R1 / ilt R0, 101 / jt R0, _top / show R1 / ret

;; fires: counts from 1 to 24 that are known on the way in
mov R3, 24 / _outer: / mov R1, [9] / mov R2, R1 / iadd R2, R3
_top: / mov R0, [R1] / show R0 / iadd R1, 1 / mov R0, R1 / ilt R0, R2 / jt R0, _top
show R1 / isub R3, 1 / jt R3, _outer / ret

;; stays: nothing steps and nothing is known
_top: / read R0 / show R0 / and R0, 63 / jt R0, _top / ret
