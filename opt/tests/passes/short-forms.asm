;; needs: dce

;; fires: zero
mov R0, 0 / mov [5], R0 / show 1 / ret

;; stays: negative zero
mov R0, -0.0 / mov [5], R0 / mov R0, [5] / show R0 / ret
