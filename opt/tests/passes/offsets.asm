;; needs: dce

;; fires: the old counter is an address after its step
mov R1, -6 / _top: / mov R2, R1 / iadd R1, 1 / mov R0, [R2+9] / show R0 / jt R1, _top / ret

;; stays: the old counter is used before its step
mov R1, -6 / _top: / mov R0, [R1+9] / show R0 / iadd R1, 1 / jt R1, _top / ret
