;; needs: profile dce

;; fires: a flag that does not change
read R2 / mov R1, 500 / _top: / jf R2, _skip / show R1 / _skip: / isub R1, 1 / jt R1, _top / ret

;; stays: a flag that changes
read R2 / mov R1, 500 / _top: / jf R2, _skip / show R1 / _skip: / bnot R2 / isub R1, 1 / jt R1, _top / ret
