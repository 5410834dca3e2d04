;; needs: dce

;; fires: a product that one path needs
read R0 / imul R0, 3 / read R1 / jf R1, _end / show R0 / _end: / ret

;; stays: a division that must fault before the event
read R0 / isub R0, 1 / mov R2, 9 / idiv R2, R0 / show 1 / show R2 / ret
