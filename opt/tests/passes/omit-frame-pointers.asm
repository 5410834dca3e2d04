;; needs: dce promote-leaf

;; fires: a standard frame
enter 1 / read R0 / show R0 / leave

;; stays: BP carries an argument
and BP, 1 / call _other / hlt
_other: / show BP / ret
