;; needs: dce

;; fires: a minimum
read R0 / mov R1, R0 / ilt R1, 5 / jt R1, _end / mov R0, 5 / _end: / show R0 / ret

;; fires: an absolute value
mov R0, [3] / isub R0, 4 / mov R1, R0 / ilt R1, 0 / jf R1, _end / isgn R0 / _end: / show R0 / ret

;; stays: the limit is not the value chosen
read R0 / mov R1, R0 / ilt R1, 5 / jt R1, _end / mov R0, 7 / _end: / show R0 / ret

;; fires: a float minimum that replaces a NaN
read R0 / or R0, 0x7FC00000 / mov R1, R0 / flt R1, 5.0 / jt R1, _end / mov R0, 5.0 / _end: / show R0 / ret

;; stays: FMIN would take the other zero
read R0 / shl R0, 31 / mov R1, R0 / fle R1, 0.0 / jt R1, _end / mov R0, 0.0 / _end: / show R0 / ret
