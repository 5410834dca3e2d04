;; needs: dce

;; fires: a loop that may not run at all
mov R1, [9] / _top: / jf R1, _end / show R1 / isub R1, 1 / jmp _top / _end: / show 0 / ret

;; stays: the test is at the bottom
mov R1, 5 / _top: / show R1 / isub R1, 1 / jt R1, _top / ret
