;; needs: dce constant-folding

;; fires: an overlapping copy of three words
read R0 / mov [5], R0 / mov SR, 5 / mov DR, 6 / mov CR, 1 / movs / mov CR, 3 / movs / mov R0, [9] / show R0 / ret

;; stays: a long copy
read R0 / mov [5], R0 / mov SR, 5 / mov DR, 6 / mov CR, 30 / movs / mov R0, [9] / show R0 / ret
