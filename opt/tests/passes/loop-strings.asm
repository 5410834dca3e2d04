;; needs: dce constant-folding

;; fires: a fill
read R2 / mov R1, 0 / _top: / mov [R1+9], R2 / iadd R1, 1 / mov R0, R1 / ilt R0, 40 / jt R0, _top
mov R0, [48] / show R0 / mov R0, [49] / show R0 / ret

;; fires: a copy that overlaps
read R2 / mov [8], R2 / mov R1, 0 / _top: / mov R2, [R1+8] / mov [R1+9], R2 / iadd R1, 1 / mov R0, R1 / ilt R0, 40
jt R0, _top / mov R0, [48] / show R0 / ret

;; stays: a copy that runs downward
read R2 / mov [8], R2 / mov R1, 40 / _top: / mov R2, [R1+7] / mov [R1+8], R2 / isub R1, 1 / jt R1, _top
mov R0, [48] / show R0 / ret
