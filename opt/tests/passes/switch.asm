;; needs: profile dce constant-folding

;; fires: a long chain becomes a table
mov R3, 200 / _top: / read R0 / imod R0, 11
lea R1, [R0-1] / jf R1, _a / lea R1, [R0-2] / jf R1, _b / lea R1, [R0-3] / jf R1, _c / lea R1, [R0-4] / jf R1, _a
lea R1, [R0-5] / jf R1, _b / lea R1, [R0-6] / jf R1, _c / lea R1, [R0-7] / jf R1, _a / lea R1, [R0-9] / jf R1, _b
show 0 / jmp _next / _a: / show 1 / jmp _next / _b: / show 2 / jmp _next / _c: / show 3
_next: / isub R3, 1 / jt R3, _top / ret

;; stays: events between the tests
read R0 / lea R1, [R0-3] / jf R1, _end / show 1 / lea R1, [R0-2] / jf R1, _end / show 2
lea R1, [R0-1] / jf R1, _end / show 3 / _end: / ret
