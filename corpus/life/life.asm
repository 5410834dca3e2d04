; The game of Life on a torus, written directly in assembly: arguments are
; pushed and read through SP, callees save what they use, and the rule and the
; patterns are tables in ROM. The pad moves a cursor, A stamps a pattern, B
; picks the next one, X pauses and Start sows a new field.

%define W 32
%define H 16
%define CELLS 512
%define CELL 20

%define CursorX 0
%define CursorY 1
%define Pattern 2
%define Paused 3
%define Field 512
%define Next 1024

  call _sow
_frame:
  call _read_pad
  mov R0, [Paused]
  in R1, TIM_FrameCounter
  and R1, 3
  or R0, R1
  jt R0, _no_step
  call _step
_no_step:
  call _draw
  wait
  jmp _frame

_sow:
  push R1
  mov R1, CELLS
_sow_next:
  isub R1, 1
  in R0, RNG_CurrentValue
  imod R0, 3
  bnot R0
  mov [R1+Field], R0
  jt R1, _sow_next
  pop R1
  ret

; index( x, y ): the cell's number, wrapping at the edges. Push y first.
_index:
  push R1
  mov R0, [SP+3]
  and R0, 15
  imul R0, W
  mov R1, [SP+2]
  and R1, 31
  iadd R0, R1
  pop R1
  ret

; column( x, y ): live cells among (x, y) and the cells above and below it.
_column:
  push R1
  push R2
  mov R1, 0
  mov R2, 3
_column_next:
  mov R0, [SP+4]
  iadd R0, R2
  isub R0, 2
  push R0
  mov R0, [SP+4]        ; x, one word further away now
  push R0
  call _index
  iadd SP, 2
  mov R0, [R0+Field]
  iadd R1, R0
  isub R2, 1
  jt R2, _column_next
  mov R0, R1
  pop R2
  pop R1
  ret

; One generation. R3, R4 and R5 slide along a row as its three column sums.
_step:
  mov R2, 0
  mov R6, 0
_step_row:
  push R2
  mov R0, -1
  push R0
  call _column
  mov R4, R0
  mov R1, 0
  mov [SP], R1
  call _column
  mov R5, R0
_step_cell:
  iadd R1, 1
  mov [SP], R1
  call _column
  mov R3, R4
  mov R4, R5
  mov R5, R0
  iadd R0, R3
  iadd R0, R4
  mov R7, [R6+Field]
  imul R7, 10
  iadd R0, R7
  mov R7, _rule
  iadd R7, R0
  mov R0, [R7]
  mov [R6+Next], R0
  iadd R6, 1
  mov R0, R1
  ieq R0, W
  jf R0, _step_cell
  iadd SP, 2
  iadd R2, 1
  mov R0, R2
  ieq R0, H
  jf R0, _step_row
  mov SR, Next
  mov DR, Field
  mov CR, CELLS
  movs
  ret

; nudge( address, less, more ): moves a coordinate by two controls' presses.
_nudge:
  push BP
  mov BP, SP
  push R1
  push R2
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+3]
  ieq R2, 1
  isub R0, R2
  mov R2, [BP+4]
  ieq R2, 1
  iadd R0, R2
  mov [R1], R0
  pop R2
  pop R1
  pop BP
  ret

_read_pad:
  in R0, INP_GamepadRight
  push R0
  in R0, INP_GamepadLeft
  push R0
  mov R0, CursorX
  push R0
  call _nudge
  in R0, INP_GamepadDown
  push R0
  in R0, INP_GamepadUp
  push R0
  mov R0, CursorY
  push R0
  call _nudge
  iadd SP, 6
  in R0, INP_GamepadButtonB
  ieq R0, 1
  mov R1, [Pattern]
  iadd R1, R0
  imod R1, 3
  mov [Pattern], R1
  in R0, INP_GamepadButtonX
  ieq R0, 1
  mov R1, [Paused]
  xor R1, R0
  mov [Paused], R1
  in R0, INP_GamepadButtonStart
  ieq R0, 1
  jt R0, _sow
  in R0, INP_GamepadButtonA
  ieq R0, 1
  jt R0, _stamp
  ret

_stamp:
  mov R1, _patterns
  mov R0, [Pattern]
  iadd R1, R0
  mov R1, [R1]
  mov R2, [R1]
_stamp_next:
  mov R0, [CursorY]
  mov R3, [R1+2]
  iadd R0, R3
  push R0
  mov R0, [CursorX]
  mov R3, [R1+1]
  iadd R0, R3
  push R0
  call _index
  iadd SP, 2
  mov R3, 1
  mov [R0+Field], R3
  iadd R1, 2
  isub R2, 1
  jt R2, _stamp_next
  ret

; square( cell )
_square:
  mov R0, [SP+1]
  imod R0, W
  imul R0, CELL
  out GPU_DrawingPointX, R0
  mov R0, [SP+1]
  idiv R0, W
  imul R0, CELL
  iadd R0, CELL
  out GPU_DrawingPointY, R0
  out GPU_Command, GPUCommand_DrawRegionZoomed
  ret

_draw:
  out GPU_Command, GPUCommand_ClearScreen
  out GPU_SelectedRegion, 256
  out GPU_DrawingScaleX, 18.0
  out GPU_DrawingScaleY, 18.0
  out GPU_MultiplyColor, 0xFFF0D060
  mov R1, 0
_draw_next:
  mov R0, [R1+Field]
  jf R0, _draw_skip
  push R1
  call _square
  pop R1
_draw_skip:
  iadd R1, 1
  mov R0, R1
  ilt R0, CELLS
  jt R0, _draw_next
  out GPU_MultiplyColor, 0x903030FF
  mov R0, [CursorY]
  push R0
  mov R0, [CursorX]
  push R0
  call _index
  mov [SP], R0
  call _square
  iadd SP, 2
  ret

; The next state by the sum of a 3 x 3 block: for a dead centre, then a live one.
_rule:
  integer 0, 0, 0, 1, 0, 0, 0, 0, 0, 0
  integer 0, 0, 0, 1, 1, 0, 0, 0, 0, 0

; Each pattern is a count, then that many x, y pairs.
_patterns:
  pointer _glider, _blinker, _pentomino
_glider:
  integer 5, 1, 0, 2, 1, 0, 2, 1, 2, 2, 2
_blinker:
  integer 3, -1, 0, 0, 0, 1, 0
_pentomino:
  integer 5, 0, -1, 1, -1, -1, 0, 0, 0, 0, 1
