;; needs: cse

;; fires: an unused value and an uncalled function
read R0 / imul R0, 3 / show 1 / ret / _unused: / show 2 / ret

;; stays: an unused division that faults
show 1 / read R0 / iadd R0, -1 / idiv R0, R0 / hlt

;; stays: an unused load that faults
show 1 / mov R0, [0x00400000] / hlt
