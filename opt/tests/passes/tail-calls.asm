;; needs: dce promote-leaf promote-regs omit-frame-pointers

;; fires: a call just before the return
show 1 / call _other / ret / _other: / show 2 / ret

;; stays: the callee reads the caller's frame
enter 2 / read R0 / mov [BP-2], R0 / lea R1, [BP-2] / call _other / leave / _other: / mov R0, [R1] / show R0 / ret
