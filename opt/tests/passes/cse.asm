;; needs: dce

;; fires: the same product with its operands exchanged
read R0 / read R1 / mov R2, R0 / imul R2, R1 / show R2 / imul R1, R0 / show R1 / ret

;; stays: a difference with its operands exchanged
read R0 / read R1 / mov R2, R0 / isub R2, R1 / show R2 / isub R1, R0 / show R1 / ret

;; stays: the first is on one path only
read R0 / jt R0, _on / mov R2, R0 / imul R2, 5 / show R2 / _on: / imul R0, 5 / show R0 / ret
