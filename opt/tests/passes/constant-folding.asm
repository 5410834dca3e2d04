;; needs: dce

;; fires: arithmetic and a branch on constants
mov R0, 6 / imul R0, 7 / jf R0, _end / show R0 / _end: / ret

;; fires: a word of the ROM
mov R0, _words / mov R0, [R0+1] / show R0 / ret / _words: / integer 4, 5

;; stays: a division by zero is behaviour
show 1 / mov R0, 6 / mov R1, 0 / idiv R0, R1 / show R0 / ret

;; stays: the sine depends on the host
mov R0, 1.5 / sin R0 / show R0 / ret
