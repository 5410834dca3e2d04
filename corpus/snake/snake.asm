; Snake, written directly in assembly: operands and results in registers, no
; frames, a jump table for the game's state, tail calls and shared exits.
; The pad steers, and A starts again after a crash.

%define W 32
%define H 17
%define CELLS 544
%define CELL 20

%define State 0
%define Head 1          ; indices into Ring
%define Tail 2
%define Heading 3       ; cells per step
%define Wanted 4
%define Delay 5
%define Score 6
%define Grid 16         ; one word per cell
%define Ring 1024       ; the snake's cells, in a queue of 1024

%define EMPTY 0
%define BODY 1
%define FOOD 2
%define WALL 3

_frame:
  mov R0, _states
  mov R1, [State]
  iadd R0, R1
  mov R0, [R0]
  call R0
  call _draw
  wait
  jmp _frame

_states:
  pointer _new_game, _play, _crashed

_new_game:
  mov DR, Grid
  mov SR, WALL
  mov CR, CELLS
  sets
  mov R0, 1
_clear_row:
  mov DR, R0
  imul DR, W
  iadd DR, 17           ; Grid + 1
  mov SR, EMPTY
  mov CR, 30
  sets
  iadd R0, 1
  mov R1, R0
  ilt R1, 16
  jt R1, _clear_row
  mov R0, 0
  mov [Head], R0
  mov [Tail], R0
  mov [Score], R0
  mov [Delay], R0
  mov R0, 1
  mov [Heading], R0
  mov [Wanted], R0
  mov [State], R0
  mov R0, 264
  mov [Ring], R0
  mov R1, BODY
  mov [R0+Grid], R1
  mov R5, 12
_first_food:
  call _drop_food
  isub R5, 1
  jt R5, _first_food
  ret

; Puts food on a random cell, if one of eight tries finds it empty. Changes R0-R2.
_drop_food:
  mov R2, 8
_try_cell:
  in R0, RNG_CurrentValue
  imod R0, CELLS
  mov R1, [R0+Grid]
  jf R1, _cell_found
  isub R2, 1
  jt R2, _try_cell
  ret
_cell_found:
  mov R1, FOOD
  mov [R0+Grid], R1
_return:
  ret

; Turns toward R1 if the control in R0 is held and that is no reversal.
_consider:
  igt R0, 0
  jf R0, _return
  mov R0, [Heading]
  iadd R0, R1
  jf R0, _return
  mov [Wanted], R1
  ret

_play:
  in R0, INP_GamepadLeft
  mov R1, -1
  call _consider
  in R0, INP_GamepadRight
  isgn R1
  call _consider
  in R0, INP_GamepadDown
  mov R1, W
  call _consider
  in R0, INP_GamepadUp
  isgn R1
  call _consider
  mov R0, [Delay]
  iadd R0, 1
  imod R0, 6
  mov [Delay], R0
  jt R0, _return

  mov R3, [Head]
  mov R4, [R3+Ring]
  mov R0, [Wanted]
  mov [Heading], R0
  iadd R4, R0
  mov R5, [R4+Grid]
  mov R0, R5
  and R0, 1             ; BODY and WALL are odd
  jt R0, _crash
  iadd R3, 1
  and R3, 1023
  mov [Head], R3
  mov [R3+Ring], R4
  mov R0, BODY
  mov [R4+Grid], R0
  jf R5, _pull_tail
  mov R0, [Score]
  iadd R0, 10
  mov [Score], R0
  mov R0, 3.0
  call _beep
  jmp _drop_food

_pull_tail:
  mov R3, [Tail]
  mov R4, [R3+Ring]
  mov [R4+Grid], R5
  iadd R3, 1
  and R3, 1023
  mov [Tail], R3
  ret

_crash:
  mov R0, 2
  mov [State], R0
  mov R0, 0.5
; Plays the BIOS sound at the speed in R0.
_beep:
  out SPU_ChannelSpeed, R0
  out SPU_Command, SPUCommand_PlaySelectedChannel
  ret

_crashed:
  in R0, INP_GamepadButtonA
  ieq R0, 1
  jt R0, _new_game
  ret

_draw:
  out GPU_ClearColor, 0xFF102010
  out GPU_Command, GPUCommand_ClearScreen
  out GPU_SelectedRegion, 256
  out GPU_DrawingScaleX, 19.0
  out GPU_DrawingScaleY, 19.0
  mov R6, 0
_draw_next:
  mov R0, [R6+Grid]
  jf R0, _draw_skip
  mov R1, _colors
  iadd R1, R0
  mov R1, [R1]
  out GPU_MultiplyColor, R1
  mov R0, R6
  call _cell_position
  out GPU_DrawingPointX, R0
  out GPU_DrawingPointY, R1
  out GPU_Command, GPUCommand_DrawRegionZoomed
_draw_skip:
  iadd R6, 1
  mov R0, R6
  ilt R0, CELLS
  jt R0, _draw_next

  out GPU_MultiplyColor, 0xFFFFFFFF
  out GPU_DrawingPointY, 0
  mov R7, 4
  mov R0, [Score]
  call _print_number
  mov R0, [State]
  ieq R0, 2
  jf R0, _return
  mov R7, 220
  mov R2, _crash_text
_print_text:
  mov R0, [R2]
  jf R0, _return
  call _print_glyph
  iadd R2, 1
  jmp _print_text

; The screen position of cell R0, in R0 and R1.
_cell_position:
  mov R1, R0
  and R0, 31
  imul R0, CELL
  shl R1, -5
  imul R1, CELL
  iadd R1, CELL
  ret

; Prints R0 at x = R7, higher digits first, and advances R7.
_print_number:
  push R0
  idiv R0, 10
  jf R0, _last_digit
  call _print_number
_last_digit:
  pop R0
  imod R0, 10
  iadd R0, '0'
_print_glyph:
  out GPU_SelectedRegion, R0
  out GPU_DrawingPointX, R7
  out GPU_Command, GPUCommand_DrawRegion
  iadd R7, 10
  ret

_colors:
  integer 0, 0xFF40E040, 0xFF3030F0, 0xFF707070
_crash_text:
  string "PRESS A TO TRY AGAIN"
