;; needs: profile dce omit-frame-pointers

;; fires: an order that saves a copy
mov R3, 500 / _top: / read R0 / mov R1, R0 / imul R1, 3 / show R0 / show R1 / isub R3, 1 / jt R3, _top / ret

;; stays: a loop with no copy
mov R3, 500 / _top: / read R0 / show R0 / isub R3, 1 / jt R3, _top / ret
