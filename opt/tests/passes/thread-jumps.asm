;; needs: dce

;; fires: a short-circuit AND
read R0 / igt R0, 0 / jf R0, _join / read R0 / igt R0, 5 / _join: / jf R0, _end / show 1 / _end: / ret

;; stays: neither path decides the branch
read R1 / read R0 / jf R0, _join / show 2 / _join: / igt R1, 9 / jf R1, _end / show 1 / _end: / ret
