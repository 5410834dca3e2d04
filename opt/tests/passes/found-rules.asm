;; needs: dce omit-frame-pointers

;; fires: a float negated while it is still needed
read R0 / mov R1, R0 / fsgn R1 / show R1 / show R0 / ret

;; fires: a tag compared while the boxed value is still needed
read R0 / mov R1, R0 / and R1, 0xFFC00000 / ieq R1, 0 / show R1 / show R0 / ret

;; fires: a field tested by a branch
read R0 / mov R1, R0 / and R1, 0xF / iadd R1, -1 / jt R1, _end / show R0 / _end: / ret

;; stays: a field with a gap, into which the subtraction would carry
read R0 / mov R1, R0 / and R1, 0xD / iadd R1, -1 / jt R1, _end / show R0 / _end: / ret

;; stays: a float that is not needed again
read R0 / fsgn R0 / show R0 / ret
