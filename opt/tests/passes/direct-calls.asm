;; needs: dce promote-regs

;; fires: a pointer that is a known label
mov R0, _other / call R0 / ret / _other: / show 1 / ret

;; stays: a pointer from a table
read R0 / mov R1, _table / iadd R1, R0 / mov R1, [R1] / call R1 / ret
_one: / show 1 / ret / _two: / show 2 / ret / _table: / pointer _one, _two
