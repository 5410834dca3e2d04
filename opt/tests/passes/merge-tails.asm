;; needs: dce

;; fires: both sides end alike
read R0 / jf R0, _else / show 1 / show 7 / show 8 / jmp _end / _else: / show 2 / show 7 / show 8 / _end: / show 9 / ret

;; stays: they differ in the last instruction
read R0 / jf R0, _else / show 7 / show 8 / show 1 / jmp _end / _else: / show 7 / show 8 / show 2 / _end: / show 9 / ret
