;; needs: dce

;; fires: a loop with its test at the top
mov R1, 5 / _top: / jf R1, _end / show R1 / isub R1, 1 / jmp _top / _end: / ret

;; stays: straight code
read R0 / show R0 / ret
