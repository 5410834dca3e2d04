;; needs: dce promote-leaf promote-regs omit-frame-pointers

;; fires: an argument on the stack
read R0 / push R0 / call _other / pop R0 / ret / _other: / mov R0, [SP+1] / show R0 / ret

;; stays: a function whose address is taken
read R0 / push R0 / mov R1, _other / call R1 / pop R0 / ret / _other: / mov R0, [SP+1] / show R0 / ret
