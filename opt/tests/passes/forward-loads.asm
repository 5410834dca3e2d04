;; needs: dce

;; fires: over a store whose index is bounded
read R0 / mov [5], R0 / read R1 / and R1, 3 / mov [R1+8], R1 / mov R2, [5] / show R2 / ret

;; stays: over a store that may reach it
read R0 / mov [5], R0 / read R1 / and R1, 3 / mov [R1+2], R1 / mov R2, [5] / show R2 / ret

;; stays: over a store to its mirror
read R0 / mov [5], R0 / read R1 / mov R3, 0x40000000 / mov [R3+5], R1 / mov R2, [5] / show R2 / ret

;; stays: two paths bound the address differently
read R1 / mov R1, [R1] / iadd R1, 5 / mov R0, [R1] / show R0 / mov R2, R1 / igt R2, 9 / jt R2, _high / show 2 / _high:
mov R3, 7 / mov [5], R3 / mov R0, [R1] / show R0 / ret
