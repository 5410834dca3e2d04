;; needs: profile dce omit-frame-pointers

;; fires: a cold run that reads the frame
mov R1, 2000 / _top: / isub R1, 1 / jt R1, _top / isub SP, 1 / read R0 / mov [SP], R0
mov R0, [SP] / show R0 / show 1 / show 2 / show 3 / wait / mov R0, [SP] / show R0 / show 1 / show 2 / show 3
show 4 / mov R0, [SP] / show R0 / show 1 / show 2 / show 3 / iadd SP, 1 / ret

;; stays: a hot run
mov R1, 2000 / _top: / show 1 / show 2 / show 3 / show 4 / read R0 / show 1 / show 2 / show 3 / show 4
isub R1, 1 / jt R1, _top / ret
