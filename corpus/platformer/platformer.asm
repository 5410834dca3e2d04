; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_map 9
  %define global_tile_colors 1737
  %define global_enemies 1743
  %define global_hero 1863
  %define global_camera 1871
  %define global_coins 1872
  %define global_lives 1873
  %define global_level 1874

__global_scope_initialization:
  push BP
  mov BP, SP
  mov R0, -16777216
  mov [global_tile_colors], R0
  mov R0, -13610880
  mov [1738], R0
  mov R0, -12533696
  mov [1739], R0
  mov R0, -13573904
  mov [1740], R0
  mov R0, -13618976
  mov [1741], R0
  mov R0, -1
  mov [1742], R0
  mov R0, 3
  mov [global_lives], R0
  mov R0, 1
  mov [global_level], R0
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

__function_sine:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  sin R0
__function_sine_return:
  mov SP, BP
  pop BP
  ret

__function_fill_words:
  push BP
  mov BP, SP
  mov DR, [BP+2]
  mov SR, [BP+3]
  mov CR, [BP+4]
  sets
__function_fill_words_return:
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

__function_tile_at:
  push BP
  mov BP, SP
  push R1
  push R2
__if_339_start:
  mov R0, [BP+2]
  ilt R0, 0
  jt R0, __LogicalOr_ShortCircuit_344
  mov R1, [BP+2]
  ige R1, 30720
  or R0, R1
__LogicalOr_ShortCircuit_344:
  jf R0, __if_339_end
  mov R0, 1
  jmp __function_tile_at_return
__if_339_end:
__if_351_start:
  mov R0, [BP+3]
  ilt R0, 0
  jt R0, __LogicalOr_ShortCircuit_356
  mov R1, [BP+3]
  ige R1, 5760
  or R0, R1
__LogicalOr_ShortCircuit_356:
  jf R0, __if_351_end
  mov R0, 0
  jmp __function_tile_at_return
__if_351_end:
  mov R0, global_map
  mov R2, [BP+3]
  idiv R2, 320
  imul R2, 96
  iadd R0, R2
  mov R1, [BP+2]
  idiv R1, 320
  iadd R0, R1
  mov R0, [R0]
__function_tile_at_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_solid:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  isub SP, 2
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  call __function_tile_at
  mov [BP-1], R0
  mov R0, [BP-1]
  ieq R0, 1
  jt R0, __LogicalOr_ShortCircuit_386
  mov R1, [BP-1]
  ieq R1, 2
  or R0, R1
__LogicalOr_ShortCircuit_386:
__function_solid_return:
  iadd SP, 2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_stuck:
  push BP
  mov BP, SP
  isub SP, 2
  push R1
  push R2
  push R3
  push R4
  isub SP, 2
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  iadd R0, R1
  isub R0, 1
  mov [BP-1], R0
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 3
  mov R1, [R2]
  iadd R0, R1
  isub R0, 1
  mov [BP-2], R0
  mov R3, [BP+2]
  mov R2, [R3]
  mov [SP], R2
  mov R3, [BP+2]
  iadd R3, 1
  mov R2, [R3]
  mov [SP+1], R2
  call __function_solid
  mov R1, R0
  jt R1, __LogicalOr_ShortCircuit_415
  mov R3, [BP-1]
  mov [SP], R3
  mov R4, [BP+2]
  iadd R4, 1
  mov R3, [R4]
  mov [SP+1], R3
  call __function_solid
  mov R2, R0
  or R1, R2
__LogicalOr_ShortCircuit_415:
  jt R1, __LogicalOr_ShortCircuit_424
  mov R4, [BP+2]
  mov R3, [R4]
  mov [SP], R3
  mov R3, [BP-2]
  mov [SP+1], R3
  call __function_solid
  mov R2, R0
  or R1, R2
__LogicalOr_ShortCircuit_424:
  jt R1, __LogicalOr_ShortCircuit_428
  mov R3, [BP-1]
  mov [SP], R3
  mov R3, [BP-2]
  mov [SP+1], R3
  call __function_solid
  mov R2, R0
  or R1, R2
__LogicalOr_ShortCircuit_428:
  mov R0, R1
__function_stuck_return:
  iadd SP, 2
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_touching:
  push BP
  mov BP, SP
  push R1
  push R2
  push R3
  push R4
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+3]
  mov R1, [R2]
  mov R3, [BP+3]
  iadd R3, 2
  mov R2, [R3]
  iadd R1, R2
  ilt R0, R1
  jf R0, __LogicalAnd_ShortCircuit_443
  mov R2, [BP+3]
  mov R1, [R2]
  mov R3, [BP+2]
  mov R2, [R3]
  mov R4, [BP+2]
  iadd R4, 2
  mov R3, [R4]
  iadd R2, R3
  ilt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_443:
  jf R0, __LogicalAnd_ShortCircuit_452
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  mov R3, [BP+3]
  iadd R3, 1
  mov R2, [R3]
  mov R4, [BP+3]
  iadd R4, 3
  mov R3, [R4]
  iadd R2, R3
  ilt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_452:
  jf R0, __LogicalAnd_ShortCircuit_461
  mov R2, [BP+3]
  iadd R2, 1
  mov R1, [R2]
  mov R3, [BP+2]
  iadd R3, 1
  mov R2, [R3]
  mov R4, [BP+2]
  iadd R4, 3
  mov R3, [R4]
  iadd R2, R3
  ilt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_461:
__function_touching_return:
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_spawn:
  push BP
  mov BP, SP
  isub SP, 8
  mov R0, 0
  mov [BP-8], R0
  mov R0, 0
  mov [BP-7], R0
  mov R0, 224
  mov [BP-6], R0
  mov R0, 288
  mov [BP-5], R0
  mov R0, 0
  mov [BP-4], R0
  mov R0, 0
  mov [BP-3], R0
  mov R0, 0
  mov [BP-2], R0
  mov R0, 0
  mov [BP-1], R0
  mov R0, [BP+3]
  imul R0, 320
  mov [BP-8], R0
  lea R13, [BP+2]
  mov R13, [R13]
  lea R12, [BP-8]
  mov CR, 8
  movs
__function_spawn_return:
  mov SP, BP
  pop BP
  ret

__function_build_level:
  push BP
  mov BP, SP
  isub SP, 8
  mov R0, 14
  mov [BP-1], R0
  mov R1, global_map
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 1728
  mov [SP+2], R1
  call __function_fill_words
  mov R0, 0
  mov [BP-2], R0
__for_505_start:
  mov R0, [BP-2]
  ilt R0, 96
  jf R0, __for_505_end
__if_515_start:
  mov R0, [BP-2]
  imod R0, 5
  ieq R0, 4
  jf R0, __if_515_end
  mov R2, [BP-1]
  mov R4, 3
  mov [SP], R4
  call __function_random_below
  mov R3, R0
  iadd R2, R3
  isub R2, 1
  mov [BP-5], R2
  mov R2, [BP-5]
  mov [SP], R2
  mov R2, 10
  mov [SP+1], R2
  mov R2, 16
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [BP-1], R1
  mov R0, R1
__if_515_end:
__if_532_start:
  mov R0, [BP-2]
  imod R0, 19
  ieq R0, 18
  jf R0, __if_532_end
  jmp __for_505_continue
__if_532_end:
  mov R0, [BP-1]
  mov [BP-4], R0
__for_539_start:
  mov R0, [BP-4]
  ilt R0, 18
  jf R0, __for_539_end
  mov R0, 1
  mov R1, global_map
  mov R2, [BP-4]
  imul R2, 96
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
__for_539_continue:
  mov R0, [BP-4]
  mov R1, R0
  iadd R1, 1
  mov [BP-4], R1
  jmp __for_539_start
__for_539_end:
__if_555_start:
  mov R0, [BP-2]
  imod R0, 11
  igt R0, 7
  jf R0, __if_555_end
  mov R0, 2
  mov R1, global_map
  mov R2, [BP-1]
  isub R2, 4
  imul R2, 96
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
__if_555_end:
  mov R1, 20
  mov [SP], R1
  call __function_random_below
  mov [BP-3], R0
__if_574_start:
  mov R0, [BP-3]
  ilt R0, 6
  jf R0, __if_574_else
  mov R0, 3
  mov R1, global_map
  mov R2, [BP-1]
  isub R2, 1
  mov R3, [BP-3]
  imod R3, 3
  isub R2, R3
  imul R2, 96
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
  jmp __if_574_end
__if_574_else:
__if_591_start:
  mov R0, [BP-3]
  ieq R0, 6
  jf R0, __LogicalAnd_ShortCircuit_596
  mov R1, [BP-2]
  igt R1, 4
  and R0, R1
__LogicalAnd_ShortCircuit_596:
  jf R0, __if_591_end
  mov R0, 4
  mov R1, global_map
  mov R2, [BP-1]
  isub R2, 1
  imul R2, 96
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
__if_591_end:
__if_574_end:
__for_505_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_505_start
__for_505_end:
  mov R0, 5
  mov R1, global_map
  mov R2, [BP-1]
  isub R2, 1
  imul R2, 96
  iadd R1, R2
  iadd R1, 95
  mov [R1], R0
  mov R0, 0
  mov [BP-2], R0
__for_619_start:
  mov R0, [BP-2]
  ilt R0, 12
  jf R0, __for_619_end
  mov R1, global_enemies
  mov R2, [BP-2]
  imul R2, 10
  iadd R1, R2
  mov [SP], R1
  mov R1, [BP-2]
  imul R1, 7
  iadd R1, 9
  mov [SP+1], R1
  call __function_spawn
  mov R0, [BP-2]
  and R0, 1
  imul R0, 2
  isub R0, 1
  mov R1, global_enemies
  mov R2, [BP-2]
  imul R2, 10
  iadd R1, R2
  iadd R1, 8
  mov [R1], R0
  mov R0, 1
  mov R1, global_enemies
  mov R2, [BP-2]
  imul R2, 10
  iadd R1, R2
  iadd R1, 9
  mov [R1], R0
__for_619_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_619_start
__for_619_end:
  mov R1, global_hero
  mov [SP], R1
  mov R1, 2
  mov [SP+1], R1
  call __function_spawn
__function_build_level_return:
  mov SP, BP
  pop BP
  ret

__function_move:
  push BP
  mov BP, SP
  isub SP, 3
  mov R3, [BP+2]
  iadd R3, 5
  mov R2, [R3]
  iadd R2, 6
  mov [SP], R2
  mov R2, -150
  mov [SP+1], R2
  mov R2, 120
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov R2, [BP+2]
  iadd R2, 5
  mov [R2], R1
  mov R0, R1
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 4
  mov R1, [R2]
  iadd R0, R1
  mov R1, [BP+2]
  mov [R1], R0
  mov R2, [BP+2]
  mov [SP], R2
  call __function_stuck
  mov R1, R0
  mov R2, [BP+2]
  iadd R2, 7
  mov [R2], R1
  mov R0, R1
__if_686_start:
  mov R1, [BP+2]
  iadd R1, 7
  mov R0, [R1]
  jf R0, __if_686_end
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 4
  mov R1, [R2]
  isub R0, R1
  mov R1, [BP+2]
  mov [R1], R0
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 4
  mov [R1], R0
__if_686_end:
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 5
  mov R1, [R2]
  iadd R0, R1
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 6
  mov [R1], R0
__if_708_start:
  mov R1, [BP+2]
  mov [SP], R1
  call __function_stuck
  jf R0, __if_708_end
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 5
  mov R1, [R2]
  isub R0, R1
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
  mov R1, [BP+2]
  iadd R1, 5
  mov R0, [R1]
  igt R0, 0
  mov R1, [BP+2]
  iadd R1, 6
  mov [R1], R0
  mov R1, [BP+2]
  iadd R1, 5
  mov R0, [R1]
  idiv R0, 4
  mov R1, [BP+2]
  iadd R1, 5
  mov [R1], R0
__if_708_end:
__function_move_return:
  mov SP, BP
  pop BP
  ret

__function_lose_life:
  push BP
  mov BP, SP
  isub SP, 2
  mov R1, 0
  mov [SP], R1
  mov R1, 0.400000
  mov [SP+1], R1
  call __function_beep
  mov R0, [global_lives]
  mov R1, R0
  isub R1, 1
  mov [global_lives], R1
  mov R1, global_hero
  mov [SP], R1
  mov R1, 2
  mov [SP+1], R1
  call __function_spawn
__if_738_start:
  mov R0, [global_lives]
  igt R0, 0
  jf R0, __if_738_end
  jmp __function_lose_life_return
__if_738_end:
  mov R0, 3
  mov [global_lives], R0
  mov R0, 0
  mov [global_coins], R0
  mov R0, 1
  mov [global_level], R0
  call __function_build_level
__function_lose_life_return:
  mov SP, BP
  pop BP
  ret

__function_update_hero:
  push BP
  mov BP, SP
  isub SP, 7
  mov R0, 36
  mov [BP-1], R0
__if_757_start:
  mov R0, [6]
  igt R0, 0
  jf R0, __if_757_end
  mov R0, 60
  mov [BP-1], R0
__if_757_end:
  mov R1, [global_pad]
  mov [SP], R1
  mov R1, [1]
  mov [SP+1], R1
  call __function_axis
  mov [BP-2], R0
__if_772_start:
  mov R0, [BP-2]
  cib R0
  jf R0, __if_772_else
  mov R2, [1867]
  mov R3, [BP-2]
  imul R3, 4
  iadd R2, R3
  mov [SP], R2
  mov R2, [BP-1]
  isgn R2
  mov [SP+1], R2
  mov R2, [BP-1]
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [1867], R1
  mov R0, R1
  jmp __if_772_end
__if_772_else:
  mov R0, [1867]
  imul R0, 3
  idiv R0, 4
  mov [1867], R0
__if_772_end:
__if_796_start:
  mov R0, [5]
  ieq R0, 1
  jf R0, __LogicalAnd_ShortCircuit_803
  mov R1, [1869]
  and R0, R1
__LogicalAnd_ShortCircuit_803:
  jf R0, __if_796_end
  mov R0, -130
  mov [1868], R0
__if_796_end:
  mov R1, global_hero
  mov [SP], R1
  call __function_move
  mov R0, [global_hero]
  mov R1, [1865]
  idiv R1, 2
  iadd R0, R1
  mov [BP-3], R0
  mov R0, [1864]
  mov R1, [1866]
  idiv R1, 2
  iadd R0, R1
  mov [BP-4], R0
  mov R1, [BP-3]
  mov [SP], R1
  mov R1, [BP-4]
  mov [SP+1], R1
  call __function_tile_at
  mov R1, 3
  ieq R1, R0
  jt R1, __switch_829_case_3
  mov R1, 4
  ieq R1, R0
  jt R1, __switch_829_case_4
  mov R1, 5
  ieq R1, R0
  jt R1, __switch_829_case_5
  jmp __switch_829_end
__switch_829_case_3:
  mov R0, 0
  mov R1, global_map
  mov R2, [BP-4]
  idiv R2, 320
  imul R2, 96
  iadd R1, R2
  mov R2, [BP-3]
  idiv R2, 320
  iadd R1, R2
  mov [R1], R0
  mov R0, [global_coins]
  mov R1, R0
  iadd R1, 1
  mov [global_coins], R1
  mov R1, 1
  mov [SP], R1
  mov R1, 3.000000
  mov [SP+1], R1
  call __function_beep
  jmp __switch_829_end
__switch_829_case_4:
  call __function_lose_life
  jmp __switch_829_end
__switch_829_case_5:
  mov R0, [global_level]
  mov R1, R0
  iadd R1, 1
  mov [global_level], R1
  call __function_build_level
__switch_829_end:
__if_862_start:
  mov R0, [1864]
  igt R0, 5760
  jf R0, __if_862_end
  call __function_lose_life
__if_862_end:
__function_update_hero_return:
  mov SP, BP
  pop BP
  ret

__function_update_enemy:
  push BP
  mov BP, SP
  isub SP, 4
  mov R0, [BP+2]
  mov [BP-1], R0
  mov R1, [BP-1]
  mov R0, [R1]
  mov R2, [BP-1]
  iadd R2, 2
  mov R1, [R2]
  idiv R1, 2
  iadd R0, R1
  mov R2, [BP+2]
  iadd R2, 8
  mov R1, [R2]
  mov R3, [BP-1]
  iadd R3, 2
  mov R2, [R3]
  imul R1, R2
  iadd R0, R1
  mov [BP-2], R0
__if_892_start:
  mov R2, [BP-1]
  iadd R2, 7
  mov R1, [R2]
  jt R1, __LogicalOr_ShortCircuit_895
  mov R3, [BP-1]
  iadd R3, 6
  mov R2, [R3]
  jf R2, __LogicalAnd_ShortCircuit_899
  mov R4, [BP-2]
  mov [SP], R4
  mov R5, [BP-1]
  iadd R5, 1
  mov R4, [R5]
  mov R6, [BP-1]
  iadd R6, 3
  mov R5, [R6]
  iadd R4, R5
  iadd R4, 160
  mov [SP+1], R4
  call __function_solid
  mov R3, R0
  bnot R3
  and R2, R3
__LogicalAnd_ShortCircuit_899:
  or R1, R2
__LogicalOr_ShortCircuit_895:
  mov R0, R1
  jf R0, __if_892_end
  mov R1, [BP+2]
  iadd R1, 8
  mov R0, [R1]
  isgn R0
  mov R1, [BP+2]
  iadd R1, 8
  mov [R1], R0
__if_892_end:
  mov R1, [BP+2]
  iadd R1, 8
  mov R0, [R1]
  mov R1, [global_level]
  imul R1, 2
  iadd R1, 10
  imul R0, R1
  mov R1, [BP-1]
  iadd R1, 4
  mov [R1], R0
  mov R1, [BP-1]
  mov [SP], R1
  call __function_move
__if_932_start:
  mov R1, [BP-1]
  iadd R1, 1
  mov R0, [R1]
  igt R0, 5760
  jf R0, __if_932_end
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 9
  mov [R1], R0
__if_932_end:
__if_943_start:
  mov R2, [BP-1]
  mov [SP], R2
  mov R2, global_hero
  mov [SP+1], R2
  call __function_touching
  mov R1, R0
  bnot R1
  mov R0, R1
  jf R0, __if_943_end
  jmp __function_update_enemy_return
__if_943_end:
__if_950_start:
  mov R0, [1868]
  igt R0, 12
  jf R0, __if_950_else
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 9
  mov [R1], R0
  mov R0, -90
  mov [1868], R0
  jmp __if_950_end
__if_950_else:
  call __function_lose_life
__if_950_end:
__function_update_enemy_return:
  mov SP, BP
  pop BP
  ret

__function_draw_body:
  push BP
  mov BP, SP
  isub SP, 5
  mov R1, [BP+2]
  mov R0, [R1]
  idiv R0, 16
  mov R1, [global_camera]
  isub R0, R1
  mov [BP-1], R0
__if_977_start:
  mov R0, [BP-1]
  ilt R0, -20
  jt R0, __LogicalOr_ShortCircuit_983
  mov R1, [BP-1]
  igt R1, 640
  or R0, R1
__LogicalOr_ShortCircuit_983:
  jf R0, __if_977_end
  jmp __function_draw_body_return
__if_977_end:
  mov R1, [BP+3]
  mov [SP], R1
  call __function_ink
  mov R1, [BP-1]
  mov [SP], R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  idiv R1, 16
  mov [SP+1], R1
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  idiv R1, 16
  cif R1
  mov [SP+2], R1
  mov R2, [BP+2]
  iadd R2, 3
  mov R1, [R2]
  idiv R1, 16
  cif R1
  mov [SP+3], R1
  call __function_box
__function_draw_body_return:
  mov SP, BP
  pop BP
  ret

__function_draw_map:
  push BP
  mov BP, SP
  isub SP, 9
  mov R0, [global_camera]
  idiv R0, 20
  mov [BP-1], R0
  mov R1, [BP-1]
  iadd R1, 32
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 95
  mov [SP+2], R1
  call __function_clamp
  mov [BP-2], R0
  mov R0, 0
  mov [BP-3], R0
__for_1021_start:
  mov R0, [BP-3]
  ilt R0, 18
  jf R0, __for_1021_end
  mov R0, [BP-1]
  mov [BP-4], R0
__for_1030_start:
  mov R0, [BP-4]
  mov R1, [BP-2]
  ile R0, R1
  jf R0, __for_1030_end
  mov R0, global_map
  mov R2, [BP-3]
  imul R2, 96
  iadd R0, R2
  mov R1, [BP-4]
  iadd R0, R1
  mov R0, [R0]
  mov [BP-5], R0
__if_1047_start:
  mov R0, [BP-5]
  ieq R0, 0
  jf R0, __if_1047_end
  jmp __for_1030_continue
__if_1047_end:
  mov R1, global_tile_colors
  mov R2, [BP-5]
  iadd R1, R2
  mov R1, [R1]
  mov [SP], R1
  call __function_ink
__if_1056_start:
  mov R0, [BP-5]
  ieq R0, 3
  jf R0, __if_1056_else
  mov R1, 111
  mov [SP], R1
  mov R1, [BP-4]
  imul R1, 20
  mov R2, [global_camera]
  isub R1, R2
  iadd R1, 5
  mov [SP+1], R1
  mov R1, [BP-3]
  imul R1, 20
  mov [SP+2], R1
  call __function_glyph
  jmp __if_1056_end
__if_1056_else:
__if_1072_start:
  mov R0, [BP-5]
  ieq R0, 4
  jf R0, __if_1072_else
  mov R1, 94
  mov [SP], R1
  mov R1, [BP-4]
  imul R1, 20
  mov R2, [global_camera]
  isub R1, R2
  iadd R1, 5
  mov [SP+1], R1
  mov R1, [BP-3]
  imul R1, 20
  iadd R1, 8
  mov [SP+2], R1
  call __function_glyph
  jmp __if_1072_end
__if_1072_else:
  mov R1, [BP-4]
  imul R1, 20
  mov R2, [global_camera]
  isub R1, R2
  mov [SP], R1
  mov R1, [BP-3]
  imul R1, 20
  mov [SP+1], R1
  mov R1, 20
  cif R1
  mov [SP+2], R1
  mov R1, 20
  cif R1
  mov [SP+3], R1
  call __function_box
__if_1072_end:
__if_1056_end:
__for_1030_continue:
  mov R0, [BP-4]
  mov R1, R0
  iadd R1, 1
  mov [BP-4], R1
  jmp __for_1030_start
__for_1030_end:
__for_1021_continue:
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __for_1021_start
__for_1021_end:
__function_draw_map_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 5
  call __function_build_level
__while_1103_start:
__while_1103_continue:
  mov R0, 1
  jf R0, __while_1103_end
  call __function_read_pad
  call __function_update_hero
  mov R0, 0
  mov [BP-1], R0
__for_1108_start:
  mov R0, [BP-1]
  ilt R0, 12
  jf R0, __for_1108_end
__if_1117_start:
  mov R1, global_enemies
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  iadd R1, 9
  mov R0, [R1]
  jf R0, __if_1117_end
  mov R1, global_enemies
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  mov [SP], R1
  call __function_update_enemy
__if_1117_end:
__for_1108_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1108_start
__for_1108_end:
  mov R2, [global_hero]
  idiv R2, 16
  isub R2, 320
  mov [SP], R2
  mov R2, 0
  mov [SP+1], R2
  mov R2, 1280
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [global_camera], R1
  mov R0, R1
  mov R2, 90
  mov [SP], R2
  mov R2, 150
  mov [SP+1], R2
  mov R2, 230
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-2], R1
  mov R1, [BP-2]
  mov [SP], R1
  call __function_clear
  call __function_draw_map
  mov R0, 0
  mov [BP-1], R0
__for_1150_start:
  mov R0, [BP-1]
  ilt R0, 12
  jf R0, __for_1150_end
__if_1159_start:
  mov R1, global_enemies
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  iadd R1, 9
  mov R0, [R1]
  jf R0, __if_1159_end
  mov R1, global_enemies
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  mov [SP], R1
  mov R1, -13618976
  mov [SP+1], R1
  call __function_draw_body
__if_1159_end:
__for_1150_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1150_start
__for_1150_end:
  mov R1, global_hero
  mov [SP], R1
  mov R1, -1
  mov [SP+1], R1
  call __function_draw_body
  mov R1, __literal_string_1176
  mov [SP], R1
  mov R1, 10
  mov [SP+1], R1
  mov R1, 6
  mov [SP+2], R1
  call __function_text
  mov R1, [global_level]
  mov [SP], R1
  mov R1, 70
  mov [SP+1], R1
  mov R1, 6
  mov [SP+2], R1
  call __function_number
  mov R1, [global_coins]
  mov [SP], R1
  mov R1, 180
  mov [SP+1], R1
  mov R1, 6
  mov [SP+2], R1
  call __function_number
  mov R1, [global_lives]
  mov [SP], R1
  mov R1, 290
  mov [SP+1], R1
  mov R1, 6
  mov [SP+2], R1
  call __function_number
  call __function_next_frame
  jmp __while_1103_start
__while_1103_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

__literal_string_1176:
  string "LEVEL      COINS      LIVES"
