; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_ground 9
  %define global_nodes 321
  %define global_heap 1569
  %define global_hunters 4065
  %define global_neighbours 5321
  %define global_heap_size 5325
  %define global_search 5326
  %define global_target 5327
  %define global_caught 5328

__global_scope_initialization:
  push BP
  mov BP, SP
  mov R0, -1
  mov [global_neighbours], R0
  mov R0, 1
  mov [5322], R0
  mov R0, -24
  mov [5323], R0
  mov R0, 24
  mov [5324], R0
  mov SP, BP
  pop BP
  ret

__function_read_pad:
  push BP
  mov BP, SP
  isub SP, 1
  mov R0, global_pad
  mov [BP-1], R0
  mov R1, [BP-1]
  out INP_SelectedGamepad, 0
  in R0, INP_GamepadLeft
  mov [R1], R0
  in R0, INP_GamepadRight
  mov [R1+1], R0
  in R0, INP_GamepadUp
  mov [R1+2], R0
  in R0, INP_GamepadDown
  mov [R1+3], R0
  in R0, INP_GamepadButtonStart
  mov [R1+4], R0
  in R0, INP_GamepadButtonA
  mov [R1+5], R0
  in R0, INP_GamepadButtonB
  mov [R1+6], R0
  in R0, INP_GamepadButtonX
  mov [R1+7], R0
  in R0, INP_GamepadButtonY
  mov [R1+8], R0
__function_read_pad_return:
  mov SP, BP
  pop BP
  ret

__function_repeats:
  push BP
  mov BP, SP
  push R1
  push R2
  mov R0, [BP+2]
  ieq R0, 1
  jt R0, __LogicalOr_ShortCircuit_55
  mov R1, [BP+2]
  igt R1, 12
  jf R1, __LogicalAnd_ShortCircuit_50
  mov R2, [BP+2]
  imod R2, 4
  ieq R2, 0
  and R1, R2
__LogicalAnd_ShortCircuit_50:
  or R0, R1
__LogicalOr_ShortCircuit_55:
__function_repeats_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_next_frame:
  push BP
  mov BP, SP
  wait
__function_next_frame_return:
  mov SP, BP
  pop BP
  ret

__function_random_word:
  push BP
  mov BP, SP
  in R0, RNG_CurrentValue
__function_random_word_return:
  mov SP, BP
  pop BP
  ret

__function_random_below:
  push BP
  mov BP, SP
  push R1
  push R2
  call __function_random_word
  mov R1, R0
  mov R2, [BP+2]
  imod R1, R2
  mov R0, R1
__function_random_below_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_magnitude:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  iabs R0
__function_magnitude_return:
  mov SP, BP
  pop BP
  ret

__function_sine:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  sin R0
__function_sine_return:
  mov SP, BP
  pop BP
  ret

__function_rgb:
  push BP
  mov BP, SP
  push R1
  mov R0, [BP+4]
  shl R0, 16
  or R0, -16777216
  mov R1, [BP+3]
  shl R1, 8
  or R0, R1
  mov R1, [BP+2]
  or R0, R1
__function_rgb_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_clear:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  out GPU_ClearColor, R0
  out GPU_Command, GPUCommand_ClearScreen
__function_clear_return:
  mov SP, BP
  pop BP
  ret

__function_ink:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  out GPU_MultiplyColor, R0
__function_ink_return:
  mov SP, BP
  pop BP
  ret

__function_place:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  out GPU_SelectedRegion, R0
  mov R0, [BP+3]
  out GPU_DrawingPointX, R0
  mov R0, [BP+4]
  out GPU_DrawingPointY, R0
__function_place_return:
  mov SP, BP
  pop BP
  ret

__function_glyph:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  mov R1, [BP+4]
  mov [SP+2], R1
  call __function_place
  out GPU_Command, GPUCommand_DrawRegion
__function_glyph_return:
  mov SP, BP
  pop BP
  ret

__function_box:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, 256
  mov [SP], R1
  mov R1, [BP+2]
  mov [SP+1], R1
  mov R1, [BP+3]
  mov [SP+2], R1
  call __function_place
  mov R0, [BP+4]
  out GPU_DrawingScaleX, R0
  mov R0, [BP+5]
  out GPU_DrawingScaleY, R0
  out GPU_Command, GPUCommand_DrawRegionZoomed
__function_box_return:
  mov SP, BP
  pop BP
  ret

__function_text:
  push BP
  mov BP, SP
  isub SP, 3
__while_186_start:
__while_186_continue:
  mov R0, [BP+2]
  mov R0, [R0]
  cib R0
  jf R0, __while_186_end
  mov R1, [BP+2]
  mov R1, [R1]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  mov R1, [BP+4]
  mov [SP+2], R1
  call __function_glyph
  mov R0, [BP+3]
  iadd R0, 10
  mov [BP+3], R0
  mov R0, [BP+2]
  mov R1, R0
  iadd R1, 1
  mov [BP+2], R1
  jmp __while_186_start
__while_186_end:
__function_text_return:
  mov SP, BP
  pop BP
  ret

__function_format_number:
  push BP
  mov BP, SP
  isub SP, 13
  mov R0, 0
  mov [BP-11], R0
__if_209_start:
  mov R0, [BP+3]
  ilt R0, 0
  jf R0, __if_209_end
  mov R0, 45
  lea R1, [BP+2]
  mov R1, [R1]
  mov [R1], R0
  mov R0, [BP+2]
  mov R1, R0
  iadd R1, 1
  mov [BP+2], R1
__if_209_end:
__do_220_start:
  mov R2, [BP+3]
  imod R2, 10
  mov [SP], R2
  call __function_magnitude
  mov R1, R0
  iadd R1, 48
  lea R2, [BP-10]
  mov R3, [BP-11]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  mov R0, [BP-11]
  mov R1, R0
  iadd R1, 1
  mov [BP-11], R1
  mov R0, [BP+3]
  idiv R0, 10
  mov [BP+3], R0
__do_220_continue:
  mov R0, [BP+3]
  ine R0, 0
  jt R0, __do_220_start
__do_220_end:
  mov R0, 0
  mov [BP-12], R0
__for_240_start:
  mov R0, [BP-12]
  mov R1, [BP-11]
  ilt R0, R1
  jf R0, __for_240_end
  lea R0, [BP-10]
  mov R1, [BP-11]
  isub R1, 1
  mov R2, [BP-12]
  isub R1, R2
  iadd R0, R1
  mov R0, [R0]
  mov R1, [BP+2]
  mov R2, [BP-12]
  iadd R1, R2
  mov [R1], R0
__for_240_continue:
  mov R0, [BP-12]
  mov R1, R0
  iadd R1, 1
  mov [BP-12], R1
  jmp __for_240_start
__for_240_end:
  mov R0, 0
  mov R1, [BP+2]
  mov R2, [BP-11]
  iadd R1, R2
  mov [R1], R0
__function_format_number_return:
  mov SP, BP
  pop BP
  ret

__function_number:
  push BP
  mov BP, SP
  isub SP, 15
  lea R1, [BP-12]
  mov [SP], R1
  mov R1, [BP+2]
  mov [SP+1], R1
  call __function_format_number
  lea R1, [BP-12]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  mov R1, [BP+4]
  mov [SP+2], R1
  call __function_text
__function_number_return:
  mov SP, BP
  pop BP
  ret

__function_beep:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  out SPU_SelectedChannel, R0
  mov R0, [BP+3]
  out SPU_ChannelSpeed, R0
  out SPU_Command, SPUCommand_PlaySelectedChannel
__function_beep_return:
  mov SP, BP
  pop BP
  ret

__function_swap:
  push BP
  mov BP, SP
  isub SP, 2
  lea R12, [BP+2]
  mov R12, [R12]
  lea DR, [BP-2]
  mov CR, 2
  movs
  lea R13, [BP+2]
  mov R13, [R13]
  lea R12, [BP+3]
  mov R12, [R12]
  mov CR, 2
  movs
  lea R13, [BP+3]
  mov R13, [R13]
  lea R12, [BP-2]
  mov CR, 2
  movs
__function_swap_return:
  mov SP, BP
  pop BP
  ret

__function_heap_push:
  push BP
  mov BP, SP
  isub SP, 3
  mov R0, [global_heap_size]
  mov [BP-1], R0
  mov R0, [global_heap_size]
  mov R1, R0
  iadd R1, 1
  mov [global_heap_size], R1
  mov R0, [BP+2]
  mov R1, global_heap
  mov R2, [BP-1]
  imul R2, 2
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
  mov R0, [BP+3]
  mov R1, global_heap
  mov R2, [BP-1]
  imul R2, 2
  iadd R1, R2
  mov [R1], R0
__while_372_start:
__while_372_continue:
  mov R0, [BP-1]
  igt R0, 0
  jf R0, __LogicalAnd_ShortCircuit_385
  mov R2, global_heap
  mov R3, [BP-1]
  isub R3, 1
  idiv R3, 2
  imul R3, 2
  iadd R2, R3
  mov R1, [R2]
  mov R2, [BP+3]
  igt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_385:
  jf R0, __while_372_end
  mov R1, global_heap
  mov R2, [BP-1]
  imul R2, 2
  iadd R1, R2
  mov [SP], R1
  mov R1, global_heap
  mov R2, [BP-1]
  isub R2, 1
  idiv R2, 2
  imul R2, 2
  iadd R1, R2
  mov [SP+1], R1
  call __function_swap
  mov R0, [BP-1]
  isub R0, 1
  idiv R0, 2
  mov [BP-1], R0
  jmp __while_372_start
__while_372_end:
__function_heap_push_return:
  mov SP, BP
  pop BP
  ret

__function_heap_pop:
  push BP
  mov BP, SP
  isub SP, 3
  push R1
  push R2
  push R3
  push R4
  isub SP, 2
  mov R0, [1570]
  mov [BP-1], R0
  mov R0, 0
  mov [BP-2], R0
  mov R0, [global_heap_size]
  mov R1, R0
  isub R1, 1
  mov [global_heap_size], R1
  mov R13, global_heap
  mov R12, global_heap
  mov R1, [global_heap_size]
  imul R1, 2
  iadd R12, R1
  mov CR, 2
  movs
__while_430_start:
__while_430_continue:
  mov R0, 1
  jf R0, __while_430_end
  mov R0, [BP-2]
  imul R0, 2
  iadd R0, 1
  mov [BP-3], R0
__if_440_start:
  mov R0, [BP-3]
  mov R1, [global_heap_size]
  ige R0, R1
  jf R0, __if_440_end
  jmp __while_430_end
__if_440_end:
__if_445_start:
  mov R0, [BP-3]
  iadd R0, 1
  mov R1, [global_heap_size]
  ilt R0, R1
  jf R0, __LogicalAnd_ShortCircuit_457
  mov R2, global_heap
  mov R3, [BP-3]
  iadd R3, 1
  imul R3, 2
  iadd R2, R3
  mov R1, [R2]
  mov R3, global_heap
  mov R4, [BP-3]
  imul R4, 2
  iadd R3, R4
  mov R2, [R3]
  ilt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_457:
  jf R0, __if_445_end
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
__if_445_end:
__if_465_start:
  mov R1, global_heap
  mov R2, [BP-2]
  imul R2, 2
  iadd R1, R2
  mov R0, [R1]
  mov R2, global_heap
  mov R3, [BP-3]
  imul R3, 2
  iadd R2, R3
  mov R1, [R2]
  ile R0, R1
  jf R0, __if_465_end
  jmp __while_430_end
__if_465_end:
  mov R1, global_heap
  mov R2, [BP-2]
  imul R2, 2
  iadd R1, R2
  mov [SP], R1
  mov R1, global_heap
  mov R2, [BP-3]
  imul R2, 2
  iadd R1, R2
  mov [SP+1], R1
  call __function_swap
  mov R0, [BP-3]
  mov [BP-2], R0
  jmp __while_430_start
__while_430_end:
  mov R0, [BP-1]
__function_heap_pop_return:
  iadd SP, 2
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_on_border:
  push BP
  mov BP, SP
  isub SP, 2
  push R1
  mov R0, [BP+2]
  imod R0, 24
  mov [BP-1], R0
  mov R0, [BP+2]
  idiv R0, 24
  mov [BP-2], R0
  mov R0, [BP-1]
  ieq R0, 0
  jt R0, __LogicalOr_ShortCircuit_506
  mov R1, [BP-2]
  ieq R1, 0
  or R0, R1
__LogicalOr_ShortCircuit_506:
  jt R0, __LogicalOr_ShortCircuit_510
  mov R1, [BP-1]
  ieq R1, 23
  or R0, R1
__LogicalOr_ShortCircuit_510:
  jt R0, __LogicalOr_ShortCircuit_516
  mov R1, [BP-2]
  ieq R1, 12
  or R0, R1
__LogicalOr_ShortCircuit_516:
__function_on_border_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_estimate:
  push BP
  mov BP, SP
  push R1
  push R2
  push R3
  push R4
  isub SP, 1
  mov R2, [BP+2]
  imod R2, 24
  mov R3, [BP+3]
  imod R3, 24
  isub R2, R3
  mov [SP], R2
  call __function_magnitude
  mov R1, R0
  mov R3, [BP+2]
  idiv R3, 24
  mov R4, [BP+3]
  idiv R4, 24
  isub R3, R4
  mov [SP], R3
  call __function_magnitude
  mov R2, R0
  iadd R1, R2
  mov R0, R1
__function_estimate_return:
  iadd SP, 1
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_visit:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  mov R0, global_nodes
  mov R1, [BP+2]
  imul R1, 4
  iadd R0, R1
  mov [BP-1], R0
__if_550_start:
  mov R1, [BP-1]
  iadd R1, 2
  mov R0, [R1]
  mov R1, [global_search]
  ine R0, R1
  jf R0, __if_550_end
  mov R0, [global_search]
  mov R1, [BP-1]
  iadd R1, 2
  mov [R1], R0
  mov R0, 1000000
  mov R1, [BP-1]
  mov [R1], R0
  mov R0, 0
  mov R1, [BP-1]
  iadd R1, 3
  mov [R1], R0
__if_550_end:
  mov R0, [BP-1]
__function_visit_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_plan:
  push BP
  mov BP, SP
  isub SP, 9
  mov R0, [global_search]
  mov R1, R0
  iadd R1, 1
  mov [global_search], R1
  mov R0, 0
  mov [global_heap_size], R0
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
  mov R2, [BP+2]
  mov R1, [R2]
  mov [SP], R1
  call __function_visit
  mov [BP-1], R0
  mov R0, 0
  mov R1, [BP-1]
  mov [R1], R0
  mov R2, [BP+2]
  mov R1, [R2]
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  call __function_heap_push
__while_594_start:
__while_594_continue:
  mov R0, [global_heap_size]
  igt R0, 0
  jf R0, __while_594_end
  call __function_heap_pop
  mov [BP-2], R0
__if_602_start:
  mov R0, [BP-2]
  mov R1, [global_target]
  ieq R0, R1
  jf R0, __if_602_end
  jmp __label_683_found
__if_602_end:
__if_607_start:
  mov R1, global_nodes
  mov R2, [BP-2]
  imul R2, 4
  iadd R1, R2
  iadd R1, 3
  mov R0, [R1]
  jf R0, __if_607_end
  jmp __while_594_continue
__if_607_end:
  mov R0, 1
  mov R1, global_nodes
  mov R2, [BP-2]
  imul R2, 4
  iadd R1, R2
  iadd R1, 3
  mov [R1], R0
  mov R0, 0
  mov [BP-3], R0
__for_619_start:
  mov R0, [BP-3]
  ilt R0, 4
  jf R0, __for_619_end
  mov R0, [BP-2]
  mov R1, global_neighbours
  mov R2, [BP-3]
  iadd R1, R2
  mov R1, [R1]
  iadd R0, R1
  mov [BP-4], R0
__if_636_start:
  mov R0, global_ground
  mov R1, [BP-4]
  iadd R0, R1
  mov R0, [R0]
  ieq R0, 2
  jf R0, __if_636_end
  jmp __for_619_continue
__if_636_end:
  mov R1, global_nodes
  mov R2, [BP-2]
  imul R2, 4
  iadd R1, R2
  mov R0, [R1]
  iadd R0, 1
  mov R1, global_ground
  mov R2, [BP-4]
  iadd R1, R2
  mov R1, [R1]
  imul R1, 3
  iadd R0, R1
  mov [BP-5], R0
  mov R1, [BP-4]
  mov [SP], R1
  call __function_visit
  mov [BP-6], R0
__if_661_start:
  mov R0, [BP-5]
  mov R2, [BP-6]
  mov R1, [R2]
  ige R0, R1
  jf R0, __if_661_end
  jmp __for_619_continue
__if_661_end:
  mov R0, [BP-5]
  mov R1, [BP-6]
  mov [R1], R0
  mov R0, [BP-2]
  mov R1, [BP-6]
  iadd R1, 1
  mov [R1], R0
  mov R1, [BP-5]
  mov R3, [BP-4]
  mov [SP], R3
  mov R3, [global_target]
  mov [SP+1], R3
  call __function_estimate
  mov R2, R0
  iadd R1, R2
  mov [BP-7], R1
  mov R1, [BP-4]
  mov [SP], R1
  mov R1, [BP-7]
  mov [SP+1], R1
  call __function_heap_push
__for_619_continue:
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __for_619_start
__for_619_end:
  jmp __while_594_start
__while_594_end:
  jmp __function_plan_return
__label_683_found:
  mov R0, [global_target]
  mov [BP-2], R0
__for_684_start:
  mov R0, [BP-2]
  mov R2, [BP+2]
  mov R1, [R2]
  ine R0, R1
  jf R0, __for_684_end
  mov R0, [BP-2]
  mov R1, [BP+2]
  iadd R1, 2
  mov R3, [BP+2]
  iadd R3, 1
  mov R2, [R3]
  iadd R1, R2
  mov [R1], R0
  mov R2, [BP+2]
  iadd R2, 1
  mov R0, [R2]
  mov R1, R0
  iadd R1, 1
  mov [R2], R1
__for_684_continue:
  mov R1, global_nodes
  mov R2, [BP-2]
  imul R2, 4
  iadd R1, R2
  iadd R1, 1
  mov R0, [R1]
  mov [BP-2], R0
  jmp __for_684_start
__for_684_end:
__function_plan_return:
  mov SP, BP
  pop BP
  ret

__function_spread_mud:
  push BP
  mov BP, SP
  isub SP, 3
__if_712_start:
  mov R0, [BP+3]
  ieq R0, 0
  jt R0, __LogicalOr_ShortCircuit_719
  mov R1, global_ground
  mov R2, [BP+2]
  iadd R1, R2
  mov R1, [R1]
  ine R1, 0
  or R0, R1
__LogicalOr_ShortCircuit_719:
  jf R0, __if_712_end
  jmp __function_spread_mud_return
__if_712_end:
  mov R0, 1
  mov R1, global_ground
  mov R2, [BP+2]
  iadd R1, R2
  mov [R1], R0
  mov R0, 0
  mov [BP-1], R0
__for_728_start:
  mov R0, [BP-1]
  ilt R0, 4
  jf R0, __for_728_end
  mov R1, [BP+2]
  mov R2, global_neighbours
  mov R3, [BP-1]
  iadd R2, R3
  mov R2, [R2]
  iadd R1, R2
  mov [SP], R1
  mov R1, [BP+3]
  isub R1, 1
  mov [SP+1], R1
  call __function_spread_mud
__for_728_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_728_start
__for_728_end:
__function_spread_mud_return:
  mov SP, BP
  pop BP
  ret

__function_open_cell:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  push R2
  isub SP, 1
__do_749_start:
  mov R2, 312
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  mov [BP-1], R1
  mov R0, R1
__do_749_continue:
  mov R1, [BP-1]
  mov [SP], R1
  call __function_on_border
  jt R0, __do_749_start
__do_749_end:
  mov R0, 0
  mov R1, global_ground
  mov R2, [BP-1]
  iadd R1, R2
  mov [R1], R0
  mov R0, [BP-1]
__function_open_cell_return:
  iadd SP, 1
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_make_cave:
  push BP
  mov BP, SP
  isub SP, 4
  mov R0, 0
  mov [BP-1], R0
__for_764_start:
  mov R0, [BP-1]
  ilt R0, 312
  jf R0, __for_764_end
  mov R0, 0
  mov R1, global_ground
  mov R2, [BP-1]
  iadd R1, R2
  mov [R1], R0
__if_779_start:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_on_border
  mov R1, R0
  jt R1, __LogicalOr_ShortCircuit_782
  mov R3, 100
  mov [SP], R3
  call __function_random_below
  mov R2, R0
  ilt R2, 22
  or R1, R2
__LogicalOr_ShortCircuit_782:
  mov R0, R1
  jf R0, __if_779_end
  mov R0, 2
  mov R1, global_ground
  mov R2, [BP-1]
  iadd R1, R2
  mov [R1], R0
__if_779_end:
__for_764_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_764_start
__for_764_end:
  mov R0, 0
  mov [BP-1], R0
__for_792_start:
  mov R0, [BP-1]
  ilt R0, 4
  jf R0, __for_792_end
  call __function_open_cell
  mov R1, R0
  mov [BP-2], R1
  mov R1, [BP-2]
  mov [SP], R1
  mov R1, 4
  mov [SP+1], R1
  call __function_spread_mud
__for_792_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_792_start
__for_792_end:
  mov R0, 0
  mov [BP-1], R0
__for_804_start:
  mov R0, [BP-1]
  ilt R0, 4
  jf R0, __for_804_end
  call __function_open_cell
  mov R1, R0
  mov R2, global_hunters
  mov R3, [BP-1]
  imul R3, 314
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  mov R0, 0
  mov R1, global_hunters
  mov R2, [BP-1]
  imul R2, 314
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
__for_804_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_804_start
__for_804_end:
  call __function_open_cell
  mov R1, R0
  mov [global_target], R1
  mov R0, R1
__function_make_cave_return:
  mov SP, BP
  pop BP
  ret

__function_advance:
  push BP
  mov BP, SP
  isub SP, 2
  mov R1, [BP+2]
  mov [SP], R1
  call __function_plan
__if_833_start:
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  igt R0, 0
  jf R0, __if_833_end
  mov R2, [BP+2]
  iadd R2, 1
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
  mov R0, [BP+2]
  iadd R0, 2
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  iadd R0, R1
  mov R0, [R0]
  mov R1, [BP+2]
  mov [R1], R0
__if_833_end:
__if_850_start:
  mov R1, [BP+2]
  mov R0, [R1]
  mov R1, [global_target]
  ine R0, R1
  jf R0, __if_850_end
  jmp __function_advance_return
__if_850_end:
  mov R0, [global_caught]
  mov R1, R0
  iadd R1, 1
  mov [global_caught], R1
  mov R1, 0
  mov [SP], R1
  mov R1, 1.500000
  mov [SP+1], R1
  call __function_beep
  call __function_open_cell
  mov R1, R0
  mov R2, [BP+2]
  mov [R2], R1
  mov R0, R1
__function_advance_return:
  mov SP, BP
  pop BP
  ret

__function_draw_cell:
  push BP
  mov BP, SP
  isub SP, 4
  mov R1, [BP+2]
  imod R1, 24
  imul R1, 26
  iadd R1, 8
  mov R2, [BP+3]
  iadd R1, R2
  mov [SP], R1
  mov R1, [BP+2]
  idiv R1, 24
  imul R1, 26
  iadd R1, 20
  mov R2, [BP+3]
  iadd R1, R2
  mov [SP+1], R1
  mov R1, [BP+3]
  imul R1, 2
  isgn R1
  iadd R1, 26
  cif R1
  mov [SP+2], R1
  mov R1, [BP+3]
  imul R1, 2
  isgn R1
  iadd R1, 26
  cif R1
  mov [SP+3], R1
  call __function_box
__function_draw_cell_return:
  mov SP, BP
  pop BP
  ret

__function_draw:
  push BP
  mov BP, SP
  isub SP, 6
  mov R2, 20
  mov [SP], R2
  mov R2, 60
  mov [SP+1], R2
  mov R2, 20
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-3], R1
  mov R1, [BP-3]
  mov [SP], R1
  call __function_clear
  mov R0, 0
  mov [BP-1], R0
__for_903_start:
  mov R0, [BP-1]
  ilt R0, 312
  jf R0, __for_903_end
__if_913_start:
  mov R0, global_ground
  mov R1, [BP-1]
  iadd R0, R1
  mov R0, [R0]
  ieq R0, 0
  jf R0, __if_913_end
  jmp __for_903_continue
__if_913_end:
__if_920_start:
  mov R0, global_ground
  mov R1, [BP-1]
  iadd R0, R1
  mov R0, [R0]
  ieq R0, 2
  jf R0, __if_920_else
  mov R1, -8355712
  mov [SP], R1
  call __function_ink
  jmp __if_920_end
__if_920_else:
  mov R2, 80
  mov [SP], R2
  mov R2, 50
  mov [SP+1], R2
  mov R2, 20
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-3], R1
  mov R1, [BP-3]
  mov [SP], R1
  call __function_ink
__if_920_end:
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, 1
  mov [SP+1], R1
  call __function_draw_cell
__for_903_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_903_start
__for_903_end:
  mov R0, 0
  mov [BP-1], R0
__for_936_start:
  mov R0, [BP-1]
  ilt R0, 4
  jf R0, __for_936_end
  mov R2, 255
  mov [SP], R2
  mov R2, [BP-1]
  imul R2, 60
  mov [SP+1], R2
  mov R2, 40
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-3], R1
  mov R1, [BP-3]
  mov [SP], R1
  call __function_ink
  mov R2, global_hunters
  mov R3, [BP-1]
  imul R3, 314
  iadd R2, R3
  mov R1, [R2]
  mov [SP], R1
  mov R1, 4
  mov [SP+1], R1
  call __function_draw_cell
  mov R0, 0
  mov [BP-2], R0
__for_959_start:
  mov R0, [BP-2]
  mov R2, global_hunters
  mov R3, [BP-1]
  imul R3, 314
  iadd R2, R3
  iadd R2, 1
  mov R1, [R2]
  ilt R0, R1
  jf R0, __for_959_end
  mov R1, global_hunters
  mov R3, [BP-1]
  imul R3, 314
  iadd R1, R3
  iadd R1, 2
  mov R2, [BP-2]
  iadd R1, R2
  mov R1, [R1]
  mov [SP], R1
  mov R1, 11
  mov [SP+1], R1
  call __function_draw_cell
__for_959_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_959_start
__for_959_end:
__for_936_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_936_start
__for_936_end:
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R1, [global_target]
  mov [SP], R1
  mov R1, 6
  mov [SP+1], R1
  call __function_draw_cell
  mov R1, __literal_string_985
  mov [SP], R1
  mov R1, 8
  mov [SP+1], R1
  mov R1, 0
  mov [SP+2], R1
  call __function_text
  mov R1, [global_caught]
  mov [SP], R1
  mov R1, 80
  mov [SP+1], R1
  mov R1, 0
  mov [SP+2], R1
  call __function_number
__function_draw_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 3
  call __function_make_cave
  mov R0, 0
  mov [BP-1], R0
__for_994_start:
  mov R0, 1
  jf R0, __for_994_end
  call __function_read_pad
__if_1003_start:
  mov R0, [4]
  ieq R0, 1
  jf R0, __if_1003_end
  call __function_make_cave
__if_1003_end:
  mov R1, [global_target]
  mov R3, [1]
  mov [SP], R3
  call __function_repeats
  mov R2, R0
  iadd R1, R2
  mov R3, [global_pad]
  mov [SP], R3
  call __function_repeats
  mov R2, R0
  isub R1, R2
  mov R3, [3]
  mov [SP], R3
  call __function_repeats
  mov R2, R0
  mov R4, [2]
  mov [SP], R4
  call __function_repeats
  mov R3, R0
  isub R2, R3
  imul R2, 24
  iadd R1, R2
  mov R0, R1
  mov [BP-2], R0
__if_1031_start:
  mov R2, [BP-2]
  mov [SP], R2
  call __function_on_border
  mov R1, R0
  bnot R1
  mov R0, R1
  jf R0, __if_1031_end
  mov R0, [BP-2]
  mov [global_target], R0
__if_1031_end:
__if_1038_start:
  mov R0, [5]
  ieq R0, 1
  jf R0, __if_1038_end
  mov R0, global_ground
  mov R1, [global_target]
  iadd R0, R1
  mov R0, [R0]
  isgn R0
  iadd R0, 2
  mov R1, global_ground
  mov R2, [global_target]
  iadd R1, R2
  mov [R1], R0
__if_1038_end:
__if_1052_start:
  mov R0, [BP-1]
  imod R0, 2
  ieq R0, 0
  jf R0, __if_1052_end
  mov R1, global_hunters
  mov R2, [BP-1]
  idiv R2, 2
  imod R2, 4
  imul R2, 314
  iadd R1, R2
  mov [SP], R1
  call __function_advance
__if_1052_end:
  call __function_draw
  call __function_next_frame
__for_994_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_994_start
__for_994_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

__literal_string_985:
  string "CAUGHT"
