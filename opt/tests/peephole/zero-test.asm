;; equal to zero
  ieq R4, 0
  jt R4, _end
  wait
_end:
;; =>
  jf R4, _end
  wait
_end:

;; not zero, twice over
  ine R4, 0
  cib R4
  jt R4, _end
  wait
_end:
;; =>
  jt R4, _end
  wait
_end:

;; the result of the comparison is read later
  ine R1, 0
  jt R1, _end
  wait
_end:

;; minus zero is a zero only as a float
  fne R4, 0.0
  jt R4, _end
  wait
_end:
