;; needs: dce

;; fires: two functions alike, whose addresses still differ
call _one / call _two / mov R0, _one / mov R1, _two / ieq R0, R1 / show R0 / ret
_one: / show 1 / show 2 / ret / _two: / show 1 / show 2 / ret

;; stays: they differ in a constant
call _one / call _two / ret / _one: / show 1 / show 2 / ret / _two: / show 1 / show 3 / ret
