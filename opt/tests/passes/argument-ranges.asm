;; needs: dce constant-folding

;; fires: every caller passes one constant
mov R1, 4 / call _other / mov R1, 4 / call _other / ret / _other: / imul R1, 3 / show R1 / ret

;; stays: a caller that is reached through a pointer
mov R1, 4 / call _other / mov R2, _other / mov R1, 5 / call R2 / ret / _other: / imul R1, 3 / show R1 / ret
