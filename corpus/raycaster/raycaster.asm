; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_maze 9
  %define global_depth 265
  %define global_gems 393
  %define global_eye 417
  %define global_facing 419
  %define global_plane 421
  %define global_heading 423
  %define global_score 424

__global_scope_initialization:
  push BP
  mov BP, SP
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

__function_axis:
  push BP
  mov BP, SP
__if_24_start:
  mov R0, [BP+2]
  igt R0, 0
  jf R0, __if_24_end
  mov R0, -1
  jmp __function_axis_return
__if_24_end:
__if_31_start:
  mov R0, [BP+3]
  igt R0, 0
  jf R0, __if_31_end
  mov R0, 1
  jmp __function_axis_return
__if_31_end:
  mov R0, 0
__function_axis_return:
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

__function_clamp:
  push BP
  mov BP, SP
  push R1
__if_74_start:
  mov R0, [BP+2]
  mov R1, [BP+3]
  ilt R0, R1
  jf R0, __if_74_end
  mov R0, [BP+3]
  jmp __function_clamp_return
__if_74_end:
__if_80_start:
  mov R0, [BP+2]
  mov R1, [BP+4]
  igt R0, R1
  jf R0, __if_80_end
  mov R0, [BP+4]
  jmp __function_clamp_return
__if_80_end:
  mov R0, [BP+2]
__function_clamp_return:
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

__function_float_magnitude:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  fabs R0
__function_float_magnitude_return:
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

__function_cosine:
  push BP
  mov BP, SP
  push R1
  isub SP, 1
  mov R1, [BP+2]
  fadd R1, 1.570796
  mov [SP], R1
  call __function_sine
__function_cosine_return:
  iadd SP, 1
  pop R1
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

__function_scatter_gems:
  push BP
  mov BP, SP
  isub SP, 4
  mov R0, 0
  mov [BP-1], R0
__for_325_start:
  mov R0, [BP-1]
  ilt R0, 8
  jf R0, __for_325_end
__do_338_start:
  mov R2, 16
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  mov [BP-2], R1
  mov R0, R1
  mov R2, 16
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  mov [BP-3], R1
  mov R0, R1
__do_338_continue:
  mov R0, global_maze
  mov R2, [BP-3]
  imul R2, 16
  iadd R0, R2
  mov R1, [BP-2]
  iadd R0, R1
  mov R0, [R0]
  ine R0, 0
  jt R0, __do_338_start
__do_338_end:
  mov R0, [BP-2]
  cif R0
  fadd R0, 0.500000
  mov R1, global_gems
  mov R2, [BP-1]
  imul R2, 3
  iadd R1, R2
  mov [R1], R0
  mov R0, [BP-3]
  cif R0
  fadd R0, 0.500000
  mov R1, global_gems
  mov R2, [BP-1]
  imul R2, 3
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
  mov R0, 0
  mov R1, global_gems
  mov R2, [BP-1]
  imul R2, 3
  iadd R1, R2
  iadd R1, 2
  mov [R1], R0
__for_325_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_325_start
__for_325_end:
__function_scatter_gems_return:
  mov SP, BP
  pop BP
  ret

__function_build_maze:
  push BP
  mov BP, SP
  isub SP, 3
  mov R0, 0
  mov [BP-1], R0
__for_380_start:
  mov R0, [BP-1]
  ilt R0, 16
  jf R0, __for_380_end
  mov R0, 0
  mov [BP-2], R0
__for_389_start:
  mov R0, [BP-2]
  ilt R0, 16
  jf R0, __for_389_end
__if_399_start:
  mov R0, [BP-2]
  ieq R0, 0
  jt R0, __LogicalOr_ShortCircuit_404
  mov R1, [BP-1]
  ieq R1, 0
  or R0, R1
__LogicalOr_ShortCircuit_404:
  jt R0, __LogicalOr_ShortCircuit_408
  mov R1, [BP-2]
  ieq R1, 15
  or R0, R1
__LogicalOr_ShortCircuit_408:
  jt R0, __LogicalOr_ShortCircuit_414
  mov R1, [BP-1]
  ieq R1, 15
  or R0, R1
__LogicalOr_ShortCircuit_414:
  jf R0, __if_399_else
  mov R0, 1
  mov R1, global_maze
  mov R2, [BP-1]
  imul R2, 16
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
  jmp __if_399_end
__if_399_else:
__if_426_start:
  mov R0, [BP-2]
  imod R0, 3
  ieq R0, 0
  jf R0, __LogicalAnd_ShortCircuit_433
  mov R1, [BP-1]
  imod R1, 3
  ieq R1, 0
  and R0, R1
__LogicalAnd_ShortCircuit_433:
  jf R0, __if_426_else
  mov R0, 2
  mov R1, global_maze
  mov R2, [BP-1]
  imul R2, 16
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
  jmp __if_426_end
__if_426_else:
__if_445_start:
  mov R1, [BP-2]
  imod R1, 3
  ieq R1, 0
  jt R1, __LogicalOr_ShortCircuit_453
  mov R2, [BP-1]
  imod R2, 3
  ieq R2, 0
  or R1, R2
__LogicalOr_ShortCircuit_453:
  jf R1, __LogicalAnd_ShortCircuit_458
  mov R3, 4
  mov [SP], R3
  call __function_random_below
  mov R2, R0
  ieq R2, 0
  and R1, R2
__LogicalAnd_ShortCircuit_458:
  mov R0, R1
  jf R0, __if_445_else
  mov R2, 2
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  iadd R1, 2
  mov R2, global_maze
  mov R3, [BP-1]
  imul R3, 16
  iadd R2, R3
  mov R3, [BP-2]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  jmp __if_445_end
__if_445_else:
  mov R0, 0
  mov R1, global_maze
  mov R2, [BP-1]
  imul R2, 16
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
__if_445_end:
__if_426_end:
__if_399_end:
__for_389_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_389_start
__for_389_end:
__for_380_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_380_start
__for_380_end:
  mov R0, 7.500000
  mov [global_eye], R0
  mov R0, 7.500000
  mov [418], R0
  call __function_scatter_gems
__function_build_maze_return:
  mov SP, BP
  pop BP
  ret

__function_cell_at:
  push BP
  mov BP, SP
  push R1
  mov R0, global_maze
  mov R1, [BP+3]
  cfi R1
  imul R1, 16
  iadd R0, R1
  mov R1, [BP+2]
  cfi R1
  iadd R0, R1
__function_cell_at_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_walk:
  push BP
  mov BP, SP
  isub SP, 4
  mov R0, [global_eye]
  mov R2, [BP+2]
  mov R1, [R2]
  mov R2, [BP+3]
  fmul R1, R2
  fadd R0, R1
  mov [BP-1], R0
  mov R0, [418]
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  mov R2, [BP+3]
  fmul R1, R2
  fadd R0, R1
  mov [BP-2], R0
__if_522_start:
  mov R2, [BP-1]
  mov [SP], R2
  mov R2, [418]
  mov [SP+1], R2
  call __function_cell_at
  mov R1, R0
  mov R1, [R1]
  ieq R1, 0
  mov R0, R1
  jf R0, __if_522_end
  mov R0, [BP-1]
  mov [global_eye], R0
__if_522_end:
__if_534_start:
  mov R2, [global_eye]
  mov [SP], R2
  mov R2, [BP-2]
  mov [SP+1], R2
  call __function_cell_at
  mov R1, R0
  mov R1, [R1]
  ieq R1, 0
  mov R0, R1
  jf R0, __if_534_end
  mov R0, [BP-2]
  mov [418], R0
__if_534_end:
__function_walk_return:
  mov SP, BP
  pop BP
  ret

__function_steer:
  push BP
  mov BP, SP
  isub SP, 5
  mov R1, [global_pad]
  mov [SP], R1
  mov R1, [1]
  mov [SP+1], R1
  call __function_axis
  mov [BP-1], R0
__if_554_start:
  mov R0, [6]
  ile R0, 0
  jf R0, __if_554_end
  mov R0, [global_heading]
  mov R1, [BP-1]
  cif R1
  fmul R1, 0.040000
  fadd R0, R1
  mov [global_heading], R0
__if_554_end:
  mov R2, [global_heading]
  mov [SP], R2
  call __function_cosine
  mov R1, R0
  mov [global_facing], R1
  mov R0, R1
  mov R2, [global_heading]
  mov [SP], R2
  call __function_sine
  mov R1, R0
  mov [420], R1
  mov R0, R1
  mov R0, [420]
  fsgn R0
  fmul R0, 0.660000
  mov [global_plane], R0
  mov R0, [global_facing]
  fmul R0, 0.660000
  mov [422], R0
__if_589_start:
  mov R0, [6]
  igt R0, 0
  jf R0, __if_589_end
  mov R1, global_plane
  mov [SP], R1
  mov R1, [BP-1]
  cif R1
  fmul R1, 0.070000
  mov [SP+1], R1
  call __function_walk
__if_589_end:
  mov R2, [3]
  mov [SP], R2
  mov R2, [2]
  mov [SP+1], R2
  call __function_axis
  mov R1, R0
  cif R1
  fmul R1, 0.060000
  mov [BP-3], R1
  mov R1, global_facing
  mov [SP], R1
  mov R1, [BP-3]
  mov [SP+1], R1
  call __function_walk
__if_610_start:
  mov R0, [5]
  ieq R0, 1
  jf R0, __if_610_end
  mov R1, [global_eye]
  mov R2, [global_facing]
  fmul R2, 0.900000
  fadd R1, R2
  mov [SP], R1
  mov R1, [418]
  mov R2, [420]
  fmul R2, 0.900000
  fadd R1, R2
  mov [SP+1], R1
  call __function_cell_at
  mov [BP-2], R0
__if_633_start:
  mov R0, [BP-2]
  mov R0, [R0]
  ieq R0, 3
  jf R0, __if_633_end
  mov R0, 0
  lea R1, [BP-2]
  mov R1, [R1]
  mov [R1], R0
  mov R1, 0
  mov [SP], R1
  mov R1, 0.500000
  mov [SP+1], R1
  call __function_beep
__if_633_end:
__if_610_end:
__function_steer_return:
  mov SP, BP
  pop BP
  ret

__function_grid_pace:
  push BP
  mov BP, SP
  push R1
  push R2
  isub SP, 1
__if_648_start:
  mov R2, [BP+2]
  mov [SP], R2
  call __function_float_magnitude
  mov R1, R0
  flt R1, 0.000100
  mov R0, R1
  jf R0, __if_648_end
  mov R0, 10000.000000
  jmp __function_grid_pace_return
__if_648_end:
  mov R1, 1.000000
  mov R2, [BP+2]
  fdiv R1, R2
  mov [SP], R1
  call __function_float_magnitude
__function_grid_pace_return:
  iadd SP, 1
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_cast:
  push BP
  mov BP, SP
  isub SP, 9
  mov R0, [global_eye]
  cfi R0
  mov [BP-1], R0
  mov R0, [418]
  cfi R0
  mov [BP-2], R0
  mov R0, 1
  mov [BP-3], R0
  mov R0, 1
  mov [BP-4], R0
  mov R2, [BP+2]
  mov R1, [R2]
  mov [SP], R1
  call __function_grid_pace
  mov [BP-5], R0
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  mov [SP], R1
  call __function_grid_pace
  mov [BP-6], R0
  mov R0, [BP-1]
  iadd R0, 1
  cif R0
  mov R1, [global_eye]
  fsub R0, R1
  mov R1, [BP-5]
  fmul R0, R1
  mov [BP-7], R0
  mov R0, [BP-2]
  iadd R0, 1
  cif R0
  mov R1, [418]
  fsub R0, R1
  mov R1, [BP-6]
  fmul R0, R1
  mov [BP-8], R0
__if_706_start:
  mov R1, [BP+2]
  mov R0, [R1]
  flt R0, 0.000000
  jf R0, __if_706_end
  mov R0, -1
  mov [BP-3], R0
  mov R0, [global_eye]
  mov R1, [BP-1]
  cif R1
  fsub R0, R1
  mov R1, [BP-5]
  fmul R0, R1
  mov [BP-7], R0
__if_706_end:
__if_725_start:
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  flt R0, 0.000000
  jf R0, __if_725_end
  mov R0, -1
  mov [BP-4], R0
  mov R0, [418]
  mov R1, [BP-2]
  cif R1
  fsub R0, R1
  mov R1, [BP-6]
  fmul R0, R1
  mov [BP-8], R0
__if_725_end:
__do_744_start:
  mov R0, [BP-7]
  mov R1, [BP-8]
  fge R0, R1
  mov R1, [BP+3]
  iadd R1, 2
  mov [R1], R0
__if_752_start:
  mov R1, [BP+3]
  iadd R1, 2
  mov R0, [R1]
  jf R0, __if_752_else
  mov R0, [BP-8]
  mov R1, [BP+3]
  mov [R1], R0
  mov R0, [BP-8]
  mov R1, [BP-6]
  fadd R0, R1
  mov [BP-8], R0
  mov R0, [BP-2]
  mov R1, [BP-4]
  iadd R0, R1
  mov [BP-2], R0
  jmp __if_752_end
__if_752_else:
  mov R0, [BP-7]
  mov R1, [BP+3]
  mov [R1], R0
  mov R0, [BP-7]
  mov R1, [BP-5]
  fadd R0, R1
  mov [BP-7], R0
  mov R0, [BP-1]
  mov R1, [BP-3]
  iadd R0, R1
  mov [BP-1], R0
__if_752_end:
  mov R0, global_maze
  mov R2, [BP-2]
  imul R2, 16
  iadd R0, R2
  mov R1, [BP-1]
  iadd R0, R1
  mov R0, [R0]
  mov R1, [BP+3]
  iadd R1, 1
  mov [R1], R0
__do_744_continue:
  mov R1, [BP+3]
  iadd R1, 1
  mov R0, [R1]
  ieq R0, 0
  jt R0, __do_744_start
__do_744_end:
__function_cast_return:
  mov SP, BP
  pop BP
  ret

__function_wall_color:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  push R2
  isub SP, 3
  mov R2, [BP+2]
  mov R1, [R2]
  fmul R1, 18.000000
  cfi R1
  isgn R1
  iadd R1, 255
  mov [SP], R1
  mov R1, 40
  mov [SP+1], R1
  mov R1, 255
  mov [SP+2], R1
  call __function_clamp
  mov [BP-1], R0
__if_804_start:
  mov R1, [BP+2]
  iadd R1, 2
  mov R0, [R1]
  jf R0, __if_804_end
  mov R0, [BP-1]
  imul R0, 3
  idiv R0, 4
  mov [BP-1], R0
__if_804_end:
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R1, 2
  ieq R1, R0
  jt R1, __switch_814_case_2
  mov R1, 3
  ieq R1, R0
  jt R1, __switch_814_case_3
  jmp __switch_814_default
__switch_814_case_2:
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-1]
  idiv R1, 2
  mov [SP+1], R1
  mov R1, [BP-1]
  idiv R1, 4
  mov [SP+2], R1
  call __function_rgb
  jmp __function_wall_color_return
__switch_814_case_3:
  mov R1, [BP-1]
  idiv R1, 4
  mov [SP], R1
  mov R1, [BP-1]
  idiv R1, 2
  mov [SP+1], R1
  mov R1, [BP-1]
  mov [SP+2], R1
  call __function_rgb
  jmp __function_wall_color_return
__switch_814_default:
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, [BP-1]
  mov [SP+2], R1
  call __function_rgb
  jmp __function_wall_color_return
__switch_814_end:
__function_wall_color_return:
  iadd SP, 3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_draw_walls:
  push BP
  mov BP, SP
  isub SP, 13
  mov R0, 0
  mov [BP-1], R0
__for_846_start:
  mov R0, [BP-1]
  ilt R0, 128
  jf R0, __for_846_end
  mov R0, [BP-1]
  cif R0
  fmul R0, 2.000000
  fdiv R0, 128.000000
  fsub R0, 1.000000
  mov [BP-2], R0
  mov R0, [global_facing]
  mov R1, [global_plane]
  mov R2, [BP-2]
  fmul R1, R2
  fadd R0, R1
  mov [BP-4], R0
  mov R0, [420]
  mov R1, [422]
  mov R2, [BP-2]
  fmul R1, R2
  fadd R0, R1
  mov [BP-3], R0
  lea R1, [BP-4]
  mov [SP], R1
  lea R1, [BP-7]
  mov [SP+1], R1
  call __function_cast
  mov R0, [BP-7]
  mov R1, global_depth
  mov R2, [BP-1]
  iadd R1, R2
  mov [R1], R0
  mov R1, 360
  cif R1
  mov R2, [BP-7]
  fadd R2, 0.010000
  fdiv R1, R2
  cfi R1
  mov [SP], R1
  mov R1, 2
  mov [SP+1], R1
  mov R1, 360
  mov [SP+2], R1
  call __function_clamp
  mov [BP-8], R0
  lea R2, [BP-7]
  mov [SP], R2
  call __function_wall_color
  mov R1, R0
  mov [BP-9], R1
  mov R1, [BP-9]
  mov [SP], R1
  call __function_ink
  mov R1, [BP-1]
  imul R1, 5
  mov [SP], R1
  mov R1, [BP-8]
  isgn R1
  iadd R1, 360
  idiv R1, 2
  mov [SP+1], R1
  mov R1, 5
  cif R1
  mov [SP+2], R1
  mov R1, [BP-8]
  cif R1
  mov [SP+3], R1
  call __function_box
__for_846_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_846_start
__for_846_end:
__function_draw_walls_return:
  mov SP, BP
  pop BP
  ret

__function_update_gem:
  push BP
  mov BP, SP
  isub SP, 10
  mov R1, [BP+2]
  mov R0, [R1]
  mov R1, [global_eye]
  fsub R0, R1
  mov [BP-1], R0
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R1, [418]
  fsub R0, R1
  mov [BP-2], R0
__if_945_start:
  mov R0, [BP-1]
  mov R1, [BP-1]
  fmul R0, R1
  mov R1, [BP-2]
  mov R2, [BP-2]
  fmul R1, R2
  fadd R0, R1
  flt R0, 0.400000
  jf R0, __if_945_end
  mov R0, 1
  mov R1, [BP+2]
  iadd R1, 2
  mov [R1], R0
  mov R0, [global_score]
  mov R1, R0
  iadd R1, 1
  mov [global_score], R1
  mov R1, 1
  mov [SP], R1
  mov R1, 2.000000
  mov [SP+1], R1
  call __function_beep
__if_965_start:
  mov R0, [global_score]
  imod R0, 8
  ieq R0, 0
  jf R0, __if_965_end
  call __function_scatter_gems
__if_965_end:
  jmp __function_update_gem_return
__if_945_end:
  mov R0, [BP-1]
  mov R1, [global_facing]
  fmul R0, R1
  mov R1, [BP-2]
  mov R2, [420]
  fmul R1, R2
  fadd R0, R1
  mov [BP-3], R0
__if_984_start:
  mov R0, [BP-3]
  flt R0, 0.200000
  jf R0, __if_984_end
  jmp __function_update_gem_return
__if_984_end:
  mov R0, [BP-2]
  mov R1, [global_facing]
  fmul R0, R1
  mov R1, [BP-1]
  mov R2, [420]
  fmul R1, R2
  fsub R0, R1
  mov R1, [BP-3]
  fmul R1, 0.660000
  fdiv R0, R1
  mov [BP-4], R0
  mov R0, [BP-4]
  fadd R0, 1.000000
  fmul R0, 128.000000
  fdiv R0, 2.000000
  cfi R0
  mov [BP-5], R0
__if_1016_start:
  mov R0, [BP-5]
  ilt R0, 0
  jt R0, __LogicalOr_ShortCircuit_1021
  mov R1, [BP-5]
  ige R1, 128
  or R0, R1
__LogicalOr_ShortCircuit_1021:
  jt R0, __LogicalOr_ShortCircuit_1027
  mov R1, global_depth
  mov R2, [BP-5]
  iadd R1, R2
  mov R1, [R1]
  mov R2, [BP-3]
  flt R1, R2
  or R0, R1
__LogicalOr_ShortCircuit_1027:
  jf R0, __if_1016_end
  jmp __function_update_gem_return
__if_1016_end:
  mov R0, 60
  cif R0
  mov R1, [BP-3]
  fdiv R0, R1
  cfi R0
  mov [BP-6], R0
  mov R1, -13573904
  mov [SP], R1
  call __function_ink
  mov R1, [BP-5]
  imul R1, 5
  mov R2, [BP-6]
  idiv R2, 2
  isub R1, R2
  mov [SP], R1
  mov R1, [BP-6]
  iadd R1, 180
  mov [SP+1], R1
  mov R1, [BP-6]
  cif R1
  mov [SP+2], R1
  mov R1, [BP-6]
  cif R1
  mov [SP+3], R1
  call __function_box
__function_update_gem_return:
  mov SP, BP
  pop BP
  ret

__function_draw_map:
  push BP
  mov BP, SP
  isub SP, 6
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R0, 0
  mov [BP-1], R0
__for_1056_start:
  mov R0, [BP-1]
  ilt R0, 16
  jf R0, __for_1056_end
  mov R0, 0
  mov [BP-2], R0
__for_1065_start:
  mov R0, [BP-2]
  ilt R0, 16
  jf R0, __for_1065_end
__if_1074_start:
  mov R0, global_maze
  mov R2, [BP-1]
  imul R2, 16
  iadd R0, R2
  mov R1, [BP-2]
  iadd R0, R1
  mov R0, [R0]
  ine R0, 0
  jf R0, __if_1074_end
  mov R1, [BP-2]
  imul R1, 4
  iadd R1, 8
  mov [SP], R1
  mov R1, [BP-1]
  imul R1, 4
  iadd R1, 8
  mov [SP+1], R1
  mov R1, 4
  cif R1
  mov [SP+2], R1
  mov R1, 4
  cif R1
  mov [SP+3], R1
  call __function_box
__if_1074_end:
__for_1065_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_1065_start
__for_1065_end:
__for_1056_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1056_start
__for_1056_end:
  mov R1, -13618976
  mov [SP], R1
  call __function_ink
  mov R1, [global_eye]
  fmul R1, 4.000000
  fadd R1, 7.000000
  cfi R1
  mov [SP], R1
  mov R1, [418]
  fmul R1, 4.000000
  fadd R1, 7.000000
  cfi R1
  mov [SP+1], R1
  mov R1, 3
  cif R1
  mov [SP+2], R1
  mov R1, 3
  cif R1
  mov [SP+3], R1
  call __function_box
__function_draw_map_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 7
  mov R0, 1
  mov [BP-1], R0
  call __function_build_maze
__while_1117_start:
__while_1117_continue:
  mov R0, 1
  jf R0, __while_1117_end
  call __function_read_pad
__if_1121_start:
  mov R0, [4]
  ieq R0, 1
  jf R0, __if_1121_end
  call __function_build_maze
__if_1121_end:
__if_1127_start:
  mov R0, [8]
  ieq R0, 1
  jf R0, __if_1127_end
  mov R0, [BP-1]
  bnot R0
  mov [BP-1], R0
__if_1127_end:
  call __function_steer
  mov R2, 20
  mov [SP], R2
  mov R2, 20
  mov [SP+1], R2
  mov R2, 50
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-3], R1
  mov R1, [BP-3]
  mov [SP], R1
  call __function_clear
  mov R2, 50
  mov [SP], R2
  mov R2, 40
  mov [SP+1], R2
  mov R2, 30
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-3], R1
  mov R1, [BP-3]
  mov [SP], R1
  call __function_ink
  mov R1, 0
  mov [SP], R1
  mov R1, 180
  mov [SP+1], R1
  mov R1, 640
  cif R1
  mov [SP+2], R1
  mov R1, 180
  cif R1
  mov [SP+3], R1
  call __function_box
  call __function_draw_walls
  mov R0, 0
  mov [BP-2], R0
__for_1157_start:
  mov R0, [BP-2]
  ilt R0, 8
  jf R0, __for_1157_end
__if_1166_start:
  mov R1, global_gems
  mov R2, [BP-2]
  imul R2, 3
  iadd R1, R2
  iadd R1, 2
  mov R0, [R1]
  bnot R0
  jf R0, __if_1166_end
  mov R1, global_gems
  mov R2, [BP-2]
  imul R2, 3
  iadd R1, R2
  mov [SP], R1
  call __function_update_gem
__if_1166_end:
__for_1157_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_1157_start
__for_1157_end:
__if_1177_start:
  mov R0, [BP-1]
  jf R0, __if_1177_end
  call __function_draw_map
__if_1177_end:
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R1, __literal_string_1183
  mov [SP], R1
  mov R1, 540
  mov [SP+1], R1
  mov R1, 8
  mov [SP+2], R1
  call __function_text
  mov R1, [global_score]
  mov [SP], R1
  mov R1, 590
  mov [SP+1], R1
  mov R1, 8
  mov [SP+2], R1
  call __function_number
  call __function_next_frame
  jmp __while_1117_start
__while_1117_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

__literal_string_1183:
  string "GEMS"
