; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_pool 9
  %define global_live 2109
  %define global_spare 2110
  %define global_bumpers 2111
  %define global_emitter 2123
  %define global_population 2125
  %define global_pending_bursts 2126
  %define global_burst_at 2127
  %define global_behaviours 2129

__global_scope_initialization:
  push BP
  mov BP, SP
  mov R0, 160.000000
  mov [global_bumpers], R0
  mov R0, 240.000000
  mov [2112], R0
  mov R0, 30.000000
  mov [2113], R0
  mov R0, 0
  mov [2114], R0
  mov R0, 320.000000
  mov [2115], R0
  mov R0, 290.000000
  mov [2116], R0
  mov R0, 24.000000
  mov [2117], R0
  mov R0, 0
  mov [2118], R0
  mov R0, 480.000000
  mov [2119], R0
  mov R0, 220.000000
  mov [2120], R0
  mov R0, 36.000000
  mov [2121], R0
  mov R0, 0
  mov [2122], R0
  mov R0, 320.000000
  mov [global_emitter], R0
  mov R0, 140.000000
  mov [2124], R0
  mov R0, __function_fall
  mov [global_behaviours], R0
  mov R0, __function_drift
  mov [2130], R0
  mov R0, __function_fade
  mov [2131], R0
  mov R0, __function_climb
  mov [2132], R0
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

__function_blend:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  out GPU_ActiveBlending, R0
__function_blend_return:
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

__function_add_scaled:
  push BP
  mov BP, SP
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+3]
  mov R1, [R2]
  mov R2, [BP+4]
  fmul R1, R2
  fadd R0, R1
  mov R1, [BP+2]
  mov [R1], R0
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R2, [BP+3]
  iadd R2, 1
  mov R1, [R2]
  mov R2, [BP+4]
  fmul R1, R2
  fadd R0, R1
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
__function_add_scaled_return:
  mov SP, BP
  pop BP
  ret

__function_difference:
  push BP
  mov BP, SP
  mov R1, [BP+3]
  mov R0, [R1]
  mov R2, [BP+4]
  mov R1, [R2]
  fsub R0, R1
  mov R1, [BP+2]
  mov [R1], R0
  mov R1, [BP+3]
  iadd R1, 1
  mov R0, [R1]
  mov R2, [BP+4]
  iadd R2, 1
  mov R1, [R2]
  fsub R0, R1
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
__function_difference_return:
  mov SP, BP
  pop BP
  ret

__function_dot:
  push BP
  mov BP, SP
  push R1
  push R2
  push R3
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+3]
  mov R1, [R2]
  fmul R0, R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  mov R3, [BP+3]
  iadd R3, 1
  mov R2, [R3]
  fmul R1, R2
  fadd R0, R1
__function_dot_return:
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_jitter:
  push BP
  mov BP, SP
  push R1
  push R2
  isub SP, 1
  mov R2, 2001
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  isub R1, 1000
  cif R1
  mov R2, [BP+2]
  fmul R1, R2
  fdiv R1, 1000.000000
  mov R0, R1
__function_jitter_return:
  iadd SP, 1
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_emit:
  push BP
  mov BP, SP
  isub SP, 2
__if_420_start:
  mov R0, [global_spare]
  ieq R0, -1
  jf R0, __if_420_end
  jmp __function_emit_return
__if_420_end:
  mov R0, [global_spare]
  mov [BP-1], R0
  mov R1, [BP-1]
  iadd R1, 6
  mov R0, [R1]
  mov [global_spare], R0
  mov R0, [global_live]
  mov R1, [BP-1]
  iadd R1, 6
  mov [R1], R0
  mov R0, [BP-1]
  mov [global_live], R0
  mov R13, [BP-1]
  lea R12, [BP+3]
  mov R12, [R12]
  mov CR, 2
  movs
  mov R2, [BP+4]
  mov [SP], R2
  call __function_cosine
  mov R1, R0
  mov R2, [BP+5]
  fmul R1, R2
  mov R2, [BP-1]
  iadd R2, 2
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+4]
  mov [SP], R2
  call __function_sine
  mov R1, R0
  mov R2, [BP+5]
  fmul R1, R2
  mov R2, [BP-1]
  iadd R2, 2
  iadd R2, 1
  mov [R2], R1
  mov R0, R1
  mov R0, [BP+2]
  mov R1, [BP-1]
  iadd R1, 4
  mov [R1], R0
  mov R0, [BP+6]
  mov R1, [BP-1]
  iadd R1, 5
  mov [R1], R0
  mov R0, [global_population]
  mov R1, R0
  iadd R1, 1
  mov [global_population], R1
__function_emit_return:
  mov SP, BP
  pop BP
  ret

__function_fall:
  push BP
  mov BP, SP
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov R0, [R1]
  fadd R0, 0.120000
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov [R1], R0
__if_477_start:
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  fgt R0, 356.000000
  jf R0, __LogicalAnd_ShortCircuit_488
  mov R2, [BP+2]
  iadd R2, 2
  iadd R2, 1
  mov R1, [R2]
  fgt R1, 0.000000
  and R0, R1
__LogicalAnd_ShortCircuit_488:
  jf R0, __if_477_end
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov R0, [R1]
  fmul R0, -0.500000
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov [R1], R0
__if_477_end:
__function_fall_return:
  mov SP, BP
  pop BP
  ret

__function_drift:
  push BP
  mov BP, SP
  isub SP, 1
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  fmul R1, 0.960000
  mov R3, 0.150000
  mov [SP], R3
  call __function_jitter
  mov R2, R0
  fadd R1, R2
  mov R2, [BP+2]
  iadd R2, 2
  mov [R2], R1
  mov R0, R1
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov R0, [R1]
  fmul R0, 0.960000
  fsub R0, 0.030000
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov [R1], R0
__function_drift_return:
  mov SP, BP
  pop BP
  ret

__function_fade:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, [BP+2]
  iadd R1, 2
  mov [SP], R1
  mov R1, [BP+2]
  iadd R1, 2
  mov [SP+1], R1
  mov R1, -0.040000
  mov [SP+2], R1
  call __function_add_scaled
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov R0, [R1]
  fadd R0, 0.030000
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov [R1], R0
__function_fade_return:
  mov SP, BP
  pop BP
  ret

__function_climb:
  push BP
  mov BP, SP
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov R0, [R1]
  fsub R0, 0.050000
  mov R1, [BP+2]
  iadd R1, 2
  iadd R1, 1
  mov [R1], R0
__if_545_start:
  mov R1, [BP+2]
  iadd R1, 5
  mov R0, [R1]
  ieq R0, 1
  jf R0, __if_545_end
  mov R0, [global_pending_bursts]
  mov R1, R0
  iadd R1, 1
  mov [global_pending_bursts], R1
  mov R13, global_burst_at
  mov R12, [BP+2]
  mov CR, 2
  movs
__if_545_end:
__function_climb_return:
  mov SP, BP
  pop BP
  ret

__function_bounce:
  push BP
  mov BP, SP
  isub SP, 7
  lea R1, [BP-2]
  mov [SP], R1
  mov R1, [BP+2]
  mov [SP+1], R1
  mov R1, [BP+3]
  mov [SP+2], R1
  call __function_difference
  lea R1, [BP-2]
  mov [SP], R1
  lea R1, [BP-2]
  mov [SP+1], R1
  call __function_dot
  mov [BP-3], R0
__if_590_start:
  mov R0, [BP-3]
  mov R2, [BP+3]
  iadd R2, 2
  mov R1, [R2]
  mov R3, [BP+3]
  iadd R3, 2
  mov R2, [R3]
  fmul R1, R2
  fgt R0, R1
  jt R0, __LogicalOr_ShortCircuit_599
  mov R1, [BP-3]
  flt R1, 1.000000
  or R0, R1
__LogicalOr_ShortCircuit_599:
  jf R0, __if_590_end
  jmp __function_bounce_return
__if_590_end:
  lea R1, [BP-2]
  mov [SP], R1
  mov R1, [BP+2]
  iadd R1, 2
  mov [SP+1], R1
  call __function_dot
  mov [BP-4], R0
__if_611_start:
  mov R0, [BP-4]
  fge R0, 0.000000
  jf R0, __if_611_end
  jmp __function_bounce_return
__if_611_end:
  mov R1, [BP+2]
  iadd R1, 2
  mov [SP], R1
  lea R1, [BP-2]
  mov [SP+1], R1
  mov R1, [BP-4]
  fmul R1, -1.800000
  mov R2, [BP-3]
  fdiv R1, R2
  mov [SP+2], R1
  call __function_add_scaled
  mov R0, 12
  mov R1, [BP+3]
  iadd R1, 3
  mov [R1], R0
__function_bounce_return:
  mov SP, BP
  pop BP
  ret

__function_attract:
  push BP
  mov BP, SP
  isub SP, 6
  lea R1, [BP-2]
  mov [SP], R1
  mov R1, global_emitter
  mov [SP+1], R1
  mov R1, [BP+2]
  mov [SP+2], R1
  call __function_difference
  mov R1, 30
  cif R1
  lea R3, [BP-2]
  mov [SP], R3
  lea R3, [BP-2]
  mov [SP+1], R3
  call __function_dot
  mov R2, R0
  fadd R2, 400.000000
  fdiv R1, R2
  mov [BP-3], R1
  mov R1, [BP+2]
  iadd R1, 2
  mov [SP], R1
  lea R1, [BP-2]
  mov [SP+1], R1
  mov R1, [BP-3]
  mov [SP+2], R1
  call __function_add_scaled
__function_attract_return:
  mov SP, BP
  pop BP
  ret

__function_update:
  push BP
  mov BP, SP
  isub SP, 10
  mov R0, global_live
  mov [BP-1], R0
__while_665_start:
__while_665_continue:
  mov R0, [BP-1]
  mov R0, [R0]
  ine R0, -1
  jf R0, __while_665_end
  mov R0, [BP-1]
  mov R0, [R0]
  mov [BP-2], R0
  mov R1, [BP-2]
  mov [SP], R1
  mov R2, global_behaviours
  mov R4, [BP-2]
  iadd R4, 4
  mov R3, [R4]
  iadd R2, R3
  mov R2, [R2]
  call R2
__if_681_start:
  mov R0, [6]
  igt R0, 0
  jf R0, __if_681_end
  mov R1, [BP-2]
  mov [SP], R1
  call __function_attract
__if_681_end:
__if_688_start:
  mov R1, [BP-2]
  iadd R1, 4
  mov R0, [R1]
  ieq R0, 0
  jf R0, __if_688_end
  mov R0, 0
  mov [BP-3], R0
__for_693_start:
  mov R0, [BP-3]
  ilt R0, 3
  jf R0, __for_693_end
  mov R1, [BP-2]
  mov [SP], R1
  mov R1, global_bumpers
  mov R2, [BP-3]
  imul R2, 4
  iadd R1, R2
  mov [SP+1], R1
  call __function_bounce
__for_693_continue:
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __for_693_start
__for_693_end:
__if_688_end:
  mov R1, [BP-2]
  mov [SP], R1
  mov R1, [BP-2]
  iadd R1, 2
  mov [SP+1], R1
  mov R1, 1
  cif R1
  mov [SP+2], R1
  call __function_add_scaled
  mov R2, [BP-2]
  iadd R2, 5
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
__if_719_start:
  mov R1, [BP-2]
  iadd R1, 5
  mov R0, [R1]
  igt R0, 0
  jf R0, __LogicalAnd_ShortCircuit_727
  mov R2, [BP-2]
  mov R1, [R2]
  fgt R1, 0.000000
  and R0, R1
__LogicalAnd_ShortCircuit_727:
  jf R0, __LogicalAnd_ShortCircuit_733
  mov R2, [BP-2]
  mov R1, [R2]
  flt R1, 640.000000
  and R0, R1
__LogicalAnd_ShortCircuit_733:
  jf R0, __if_719_end
  mov R0, [BP-2]
  iadd R0, 6
  mov [BP-1], R0
  jmp __while_665_continue
__if_719_end:
  mov R1, [BP-2]
  iadd R1, 6
  mov R0, [R1]
  lea R1, [BP-1]
  mov R1, [R1]
  mov [R1], R0
  mov R0, [global_spare]
  mov R1, [BP-2]
  iadd R1, 6
  mov [R1], R0
  mov R0, [BP-2]
  mov [global_spare], R0
  mov R0, [global_population]
  mov R1, R0
  isub R1, 1
  mov [global_population], R1
  jmp __while_665_start
__while_665_end:
__for_757_start:
  mov R0, [global_pending_bursts]
  igt R0, 0
  jf R0, __for_757_end
  mov R1, 2
  mov [SP], R1
  mov R1, 0.800000
  mov [SP+1], R1
  call __function_beep
  mov R0, 0
  mov [BP-2], R0
__for_767_start:
  mov R0, [BP-2]
  ilt R0, 40
  jf R0, __for_767_end
  mov R2, 20
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  iadd R1, 40
  mov [BP-4], R1
  mov R2, 1
  cif R2
  mov [SP], R2
  call __function_jitter
  mov R1, R0
  fadd R1, 3.000000
  mov [BP-5], R1
  mov R1, 2
  mov [SP], R1
  mov R1, global_burst_at
  mov [SP+1], R1
  mov R1, [BP-2]
  cif R1
  fmul R1, 0.157000
  mov [SP+2], R1
  mov R1, [BP-5]
  mov [SP+3], R1
  mov R1, [BP-4]
  mov [SP+4], R1
  call __function_emit
__for_767_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_767_start
__for_767_end:
__for_757_continue:
  mov R0, [global_pending_bursts]
  mov R1, R0
  isub R1, 1
  mov [global_pending_bursts], R1
  jmp __for_757_start
__for_757_end:
__function_update_return:
  mov SP, BP
  pop BP
  ret

__function_tint:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  push R2
  isub SP, 3
  mov R2, [BP+2]
  iadd R2, 5
  mov R1, [R2]
  imul R1, 6
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 255
  mov [SP+2], R1
  call __function_clamp
  mov [BP-1], R0
  mov R1, [BP+2]
  iadd R1, 4
  mov R0, [R1]
  mov R1, 0
  ieq R1, R0
  jt R1, __switch_802_case_0
  mov R1, 1
  ieq R1, R0
  jt R1, __switch_802_case_1
  mov R1, 2
  ieq R1, R0
  jt R1, __switch_802_case_2
  jmp __switch_802_end
__switch_802_case_0:
  mov R1, [BP-1]
  idiv R1, 4
  mov [SP], R1
  mov R1, [BP-1]
  idiv R1, 2
  mov [SP+1], R1
  mov R1, [BP-1]
  mov [SP+2], R1
  call __function_rgb
  jmp __function_tint_return
__switch_802_case_1:
  mov R1, [BP-1]
  idiv R1, 3
  mov [SP], R1
  mov R1, [BP-1]
  idiv R1, 3
  mov [SP+1], R1
  mov R1, [BP-1]
  idiv R1, 3
  mov [SP+2], R1
  call __function_rgb
  jmp __function_tint_return
__switch_802_case_2:
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-1]
  mov R2, [BP-1]
  imul R1, R2
  shl R1, -8
  mov [SP+1], R1
  mov R1, [BP-1]
  shl R1, -3
  mov [SP+2], R1
  call __function_rgb
  jmp __function_tint_return
__switch_802_end:
  mov R0, -1
__function_tint_return:
  iadd SP, 3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_draw:
  push BP
  mov BP, SP
  isub SP, 8
  mov R1, -16777216
  mov [SP], R1
  call __function_clear
  mov R0, 0
  mov [BP-1], R0
__for_847_start:
  mov R0, [BP-1]
  ilt R0, 3
  jf R0, __for_847_end
  mov R0, global_bumpers
  mov R1, [BP-1]
  imul R1, 4
  iadd R0, R1
  mov [BP-2], R0
__if_863_start:
  mov R1, [BP-2]
  iadd R1, 3
  mov R0, [R1]
  igt R0, 0
  jf R0, __if_863_end
  mov R2, [BP-2]
  iadd R2, 3
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
__if_863_end:
  mov R3, [BP-2]
  iadd R3, 3
  mov R2, [R3]
  imul R2, 12
  iadd R2, 40
  mov [SP], R2
  mov R2, 60
  mov [SP+1], R2
  mov R2, 40
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-4], R1
  mov R1, [BP-4]
  mov [SP], R1
  call __function_ink
  mov R1, [BP-2]
  iadd R1, 2
  mov R0, [R1]
  fmul R0, 0.800000
  mov [BP-3], R0
  mov R2, [BP-2]
  mov R1, [R2]
  mov R2, [BP-3]
  fsub R1, R2
  cfi R1
  mov [SP], R1
  mov R2, [BP-2]
  iadd R2, 1
  mov R1, [R2]
  mov R2, [BP-3]
  fsub R1, R2
  cfi R1
  mov [SP+1], R1
  mov R1, [BP-3]
  fmul R1, 2.000000
  mov [SP+2], R1
  mov R1, [BP-3]
  fmul R1, 2.000000
  mov [SP+3], R1
  call __function_box
__for_847_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_847_start
__for_847_end:
  mov R1, 33
  mov [SP], R1
  call __function_blend
  mov R0, [global_live]
  mov [BP-1], R0
__for_906_start:
  mov R0, [BP-1]
  ine R0, -1
  jf R0, __for_906_end
  mov R2, [BP-1]
  mov [SP], R2
  call __function_tint
  mov R1, R0
  mov [BP-4], R1
  mov R1, [BP-4]
  mov [SP], R1
  call __function_ink
  mov R2, [BP-1]
  mov R1, [R2]
  cfi R1
  mov [SP], R1
  mov R2, [BP-1]
  iadd R2, 1
  mov R1, [R2]
  cfi R1
  mov [SP+1], R1
  mov R1, 3
  cif R1
  mov [SP+2], R1
  mov R1, 3
  cif R1
  mov [SP+3], R1
  call __function_box
__for_906_continue:
  mov R1, [BP-1]
  iadd R1, 6
  mov R0, [R1]
  mov [BP-1], R0
  jmp __for_906_start
__for_906_end:
  mov R1, 32
  mov [SP], R1
  call __function_blend
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R1, 43
  mov [SP], R1
  mov R1, [global_emitter]
  fsub R1, 5.000000
  cfi R1
  mov [SP+1], R1
  mov R1, [2124]
  fsub R1, 10.000000
  cfi R1
  mov [SP+2], R1
  call __function_glyph
  mov R1, [global_population]
  mov [SP], R1
  mov R1, 10
  mov [SP+1], R1
  mov R1, 10
  mov [SP+2], R1
  call __function_number
__function_draw_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 9
  mov R0, 0
  mov [BP-1], R0
  mov R0, -1
  mov [global_live], R0
  mov R0, -1
  mov [global_spare], R0
  mov R0, 0
  mov [BP-2], R0
__for_958_start:
  mov R0, [BP-2]
  ilt R0, 300
  jf R0, __for_958_end
  mov R0, [global_spare]
  mov R1, global_pool
  mov R2, [BP-2]
  imul R2, 7
  iadd R1, R2
  iadd R1, 6
  mov [R1], R0
  mov R0, global_pool
  mov R1, [BP-2]
  imul R1, 7
  iadd R0, R1
  mov [global_spare], R0
__for_958_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_958_start
__for_958_end:
__while_980_start:
__while_980_continue:
  mov R0, 1
  jf R0, __while_980_end
  call __function_read_pad
  mov R2, [global_emitter]
  mov R4, [global_pad]
  mov [SP], R4
  mov R4, [1]
  mov [SP+1], R4
  call __function_axis
  mov R3, R0
  imul R3, 3
  cif R3
  fadd R2, R3
  cfi R2
  mov [BP-3], R2
  mov R2, [BP-3]
  mov [SP], R2
  mov R2, 20
  mov [SP+1], R2
  mov R2, 620
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  cif R1
  mov [global_emitter], R1
  mov R0, R1
  mov R2, [2124]
  mov R4, [2]
  mov [SP], R4
  mov R4, [3]
  mov [SP+1], R4
  call __function_axis
  mov R3, R0
  imul R3, 3
  cif R3
  fadd R2, R3
  cfi R2
  mov [BP-3], R2
  mov R2, [BP-3]
  mov [SP], R2
  mov R2, 60
  mov [SP+1], R2
  mov R2, 340
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  cif R1
  mov [2124], R1
  mov R0, R1
__if_1020_start:
  mov R0, [7]
  ieq R0, 1
  jf R0, __if_1020_end
  mov R0, [BP-1]
  iadd R0, 1
  imod R0, 3
  mov [BP-1], R0
__if_1020_end:
__if_1033_start:
  mov R0, [5]
  ieq R0, 1
  jf R0, __if_1033_end
  mov R2, 0.500000
  mov [SP], R2
  call __function_jitter
  mov R1, R0
  fadd R1, -1.570000
  mov [BP-3], R1
  mov R1, 3
  mov [SP], R1
  mov R1, global_emitter
  mov [SP+1], R1
  mov R1, [BP-3]
  mov [SP+2], R1
  mov R1, 1.500000
  mov [SP+3], R1
  mov R1, 30
  mov [SP+4], R1
  call __function_emit
__if_1033_end:
  mov R2, 1
  cif R2
  mov [SP], R2
  call __function_jitter
  mov R1, R0
  fadd R1, 3.000000
  mov [BP-3], R1
  mov R2, 0.700000
  mov [SP], R2
  call __function_jitter
  mov R1, R0
  fadd R1, -1.570000
  mov [BP-4], R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, global_emitter
  mov [SP+1], R1
  mov R1, [BP-4]
  mov [SP+2], R1
  mov R1, [BP-3]
  mov [SP+3], R1
  mov R1, 110
  mov [SP+4], R1
  call __function_emit
  call __function_update
  call __function_draw
  call __function_next_frame
  jmp __while_980_start
__while_980_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

