;; needs: promote-leaf dce constant-folding

;; fires: a store that the next overwrites
read R0 / mov [5], R0 / read R0 / mov [5], R0 / ret

;; fires: a fill of which one word is read
enter 40 / lea DR, [BP-40] / read SR / mov CR, 40 / sets / mov R0, [BP-7] / show R0 / leave

;; stays: a pointer may read it in between
read R0 / mov [1], R0 / mov R1, [R0] / show R1 / mov [1], R1 / ret

;; stays: a fill that an index reads
enter 40 / lea DR, [BP-40] / read SR / mov CR, 40 / sets / lea R0, [BP-40] / mov R1, [9] / iadd R0, R1
mov R0, [R0] / show R0 / leave
