;; needs: dce

;; fires: a product and a global
read R2 / mov R1, 5 / _top: / mov R0, [9] / imul R0, R2 / show R0 / isub R1, 1 / jt R1, _top / ret

;; stays: a division that faults after the first event
mov R2, [9] / mov R1, 5 / _top: / show R1 / mov R0, 7 / idiv R0, R2 / show R0 / isub R1, 1 / jt R1, _top / ret

;; stays: a load that is guarded
read R2 / isub R2, 2 / mov R2, [R2+1] / isub R2, 1 / mov R1, 5
_top: / read R0 / jt R0, _skip / mov R0, [R2] / show R0 / _skip: / isub R1, 1 / jt R1, _top / ret
