; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_code 9
  %define global_scripts 101
  %define global_sines 104
  %define global_turrets 168
  %define global_bullets 253
  %define global_ship_x 973
  %define global_ship_y 974
  %define global_score 975
  %define global_hits 976

__global_scope_initialization:
  push BP
  mov BP, SP
  mov R0, 1
  mov [global_code], R0
  mov R0, 0
  mov [10], R0
  mov R0, 0
  mov [11], R0
  mov R0, 5
  mov [12], R0
  mov R0, 4
  mov [13], R0
  mov R0, 0
  mov [14], R0
  mov R0, 64
  mov [15], R0
  mov R0, 7
  mov [16], R0
  mov R0, 3
  mov [17], R0
  mov R0, 2
  mov [18], R0
  mov R0, 0
  mov [19], R0
  mov R0, 0
  mov [20], R0
  mov R0, 2
  mov [21], R0
  mov R0, 15
  mov [22], R0
  mov R0, 0
  mov [23], R0
  mov R0, 3
  mov [24], R0
  mov R0, 17
  mov [25], R0
  mov R0, 0
  mov [26], R0
  mov R0, 1
  mov [27], R0
  mov R0, 16
  mov [28], R0
  mov R0, 9
  mov [29], R0
  mov R0, 0
  mov [30], R0
  mov R0, 0
  mov [31], R0
  mov R0, 0
  mov [32], R0
  mov R0, 2
  mov [33], R0
  mov R0, 1
  mov [34], R0
  mov R0, 1
  mov [35], R0
  mov R0, 1
  mov [36], R0
  mov R0, 0
  mov [37], R0
  mov R0, 4
  mov [38], R0
  mov R0, 6
  mov [39], R0
  mov R0, 0
  mov [40], R0
  mov R0, 1
  mov [41], R0
  mov R0, 15
  mov [42], R0
  mov R0, 1
  mov [43], R0
  mov R0, 1
  mov [44], R0
  mov R0, 0
  mov [45], R0
  mov R0, 1
  mov [46], R0
  mov R0, 4
  mov [47], R0
  mov R0, 3
  mov [48], R0
  mov R0, 2
  mov [49], R0
  mov R0, 1
  mov [50], R0
  mov R0, 0
  mov [51], R0
  mov R0, 16
  mov [52], R0
  mov R0, 8
  mov [53], R0
  mov R0, 10
  mov [54], R0
  mov R0, 26
  mov [55], R0
  mov R0, 0
  mov [56], R0
  mov R0, 90
  mov [57], R0
  mov R0, 17
  mov [58], R0
  mov R0, 9
  mov [59], R0
  mov R0, 22
  mov [60], R0
  mov R0, 11
  mov [61], R0
  mov R0, 70
  mov [62], R0
  mov R0, 0
  mov [63], R0
  mov R0, 61
  mov [64], R0
  mov R0, 13
  mov [65], R0
  mov R0, 0
  mov [66], R0
  mov R0, 30
  mov [67], R0
  mov R0, 5
  mov [68], R0
  mov R0, 16
  mov [69], R0
  mov R0, 0
  mov [70], R0
  mov R0, 30
  mov [71], R0
  mov R0, 13
  mov [72], R0
  mov R0, 0
  mov [73], R0
  mov R0, 20
  mov [74], R0
  mov R0, 4
  mov [75], R0
  mov R0, 17
  mov [76], R0
  mov R0, 9
  mov [77], R0
  mov R0, 52
  mov [78], R0
  mov R0, 14
  mov [79], R0
  mov R0, 0
  mov [80], R0
  mov R0, 3
  mov [81], R0
  mov R0, 15
  mov [82], R0
  mov R0, 14
  mov [83], R0
  mov R0, 0
  mov [84], R0
  mov R0, 2
  mov [85], R0
  mov R0, 4
  mov [86], R0
  mov R0, 0
  mov [87], R0
  mov R0, 3
  mov [88], R0
  mov R0, 15
  mov [89], R0
  mov R0, 14
  mov [90], R0
  mov R0, 0
  mov [91], R0
  mov R0, 2
  mov [92], R0
  mov R0, 5
  mov [93], R0
  mov R0, 0
  mov [94], R0
  mov R0, 3
  mov [95], R0
  mov R0, 15
  mov [96], R0
  mov R0, 0
  mov [97], R0
  mov R0, 5
  mov [98], R0
  mov R0, 17
  mov [99], R0
  mov R0, 12
  mov [100], R0
  mov R0, 0
  mov [global_scripts], R0
  mov R0, 22
  mov [102], R0
  mov R0, 52
  mov [103], R0
  mov R0, 320
  mov [global_ship_x], R0
  mov R0, 320
  mov [global_ship_y], R0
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

__function_push:
  push BP
  mov BP, SP
  mov R0, [BP+3]
  mov R1, [BP+2]
  iadd R1, 4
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
__function_push_return:
  mov SP, BP
  pop BP
  ret

__function_pop:
  push BP
  mov BP, SP
  push R1
  push R2
  mov R2, [BP+2]
  iadd R2, 1
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
  mov R0, [BP+2]
  iadd R0, 4
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  iadd R0, R1
  mov R0, [R0]
__function_pop_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_fetch:
  push BP
  mov BP, SP
  push R1
  push R2
  mov R2, [BP+2]
  mov R0, [R2]
  mov R1, R0
  iadd R1, 1
  mov [R2], R1
  mov R0, global_code
  mov R2, [BP+2]
  mov R1, [R2]
  isub R1, 1
  iadd R0, R1
  mov R0, [R0]
__function_fetch_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_fire:
  push BP
  mov BP, SP
  isub SP, 2
  mov R0, 0
  mov [BP-1], R0
__for_495_start:
  mov R0, [BP-1]
  ilt R0, 120
  jf R0, __for_495_end
  mov R0, global_bullets
  mov R1, [BP-1]
  imul R1, 6
  iadd R0, R1
  mov [BP-2], R0
__if_511_start:
  mov R1, [BP-2]
  iadd R1, 4
  mov R0, [R1]
  jf R0, __if_511_end
  jmp __for_495_continue
__if_511_end:
  mov R0, [BP+2]
  shl R0, 8
  mov R1, [BP-2]
  mov [R1], R0
  mov R0, [BP+3]
  shl R0, 8
  mov R1, [BP-2]
  iadd R1, 1
  mov [R1], R0
  mov R0, global_sines
  mov R1, [BP+4]
  iadd R1, 16
  and R1, 63
  iadd R0, R1
  mov R0, [R0]
  mov R1, [BP+5]
  imul R0, R1
  mov R1, [BP-2]
  iadd R1, 2
  mov [R1], R0
  mov R0, global_sines
  mov R1, [BP+4]
  and R1, 63
  iadd R0, R1
  mov R0, [R0]
  mov R1, [BP+5]
  imul R0, R1
  mov R1, [BP-2]
  iadd R1, 3
  mov [R1], R0
  mov R0, 1
  mov R1, [BP-2]
  iadd R1, 4
  mov [R1], R0
  mov R0, [BP+6]
  mov R1, [BP-2]
  iadd R1, 5
  mov [R1], R0
  jmp __function_fire_return
__for_495_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_495_start
__for_495_end:
__function_fire_return:
  mov SP, BP
  pop BP
  ret

__function_aim:
  push BP
  mov BP, SP
  isub SP, 4
  push R1
  push R2
  push R3
  push R4
  mov R0, 0
  mov [BP-1], R0
  mov R0, -1000000
  mov [BP-2], R0
  mov R0, 0
  mov [BP-3], R0
__for_567_start:
  mov R0, [BP-3]
  ilt R0, 64
  jf R0, __for_567_end
  mov R0, global_sines
  mov R1, [BP-3]
  iadd R1, 16
  and R1, 63
  iadd R0, R1
  mov R0, [R0]
  mov R1, [global_ship_x]
  mov R3, [BP+2]
  iadd R3, 14
  mov R2, [R3]
  isub R1, R2
  imul R0, R1
  mov R1, global_sines
  mov R2, [BP-3]
  iadd R1, R2
  mov R1, [R1]
  mov R2, [global_ship_y]
  mov R4, [BP+2]
  iadd R4, 15
  mov R3, [R4]
  isub R2, R3
  imul R1, R2
  iadd R0, R1
  mov [BP-4], R0
__if_603_start:
  mov R0, [BP-4]
  mov R1, [BP-2]
  ile R0, R1
  jf R0, __if_603_end
  jmp __for_567_continue
__if_603_end:
  mov R0, [BP-3]
  mov [BP-1], R0
  mov R0, [BP-4]
  mov [BP-2], R0
__for_567_continue:
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __for_567_start
__for_567_end:
  mov R0, [BP-1]
__function_aim_return:
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_calculate:
  push BP
  mov BP, SP
  push R1
  mov R0, [BP+2]
  mov R1, 4
  ieq R1, R0
  jt R1, __switch_620_case_4
  mov R1, 5
  ieq R1, R0
  jt R1, __switch_620_case_5
  mov R1, 6
  ieq R1, R0
  jt R1, __switch_620_case_6
  mov R1, 7
  ieq R1, R0
  jt R1, __switch_620_case_7
  jmp __switch_620_end
__switch_620_case_4:
  mov R0, [BP+3]
  mov R1, [BP+4]
  iadd R0, R1
  jmp __function_calculate_return
__switch_620_case_5:
  mov R0, [BP+3]
  mov R1, [BP+4]
  isub R0, R1
  jmp __function_calculate_return
__switch_620_case_6:
  mov R0, [BP+3]
  mov R1, [BP+4]
  imul R0, R1
  jmp __function_calculate_return
__switch_620_case_7:
  mov R0, [BP+3]
  mov R1, [BP+4]
  imod R0, R1
  jmp __function_calculate_return
__switch_620_end:
  mov R0, [BP+3]
  mov R1, [BP+4]
  ilt R0, R1
__function_calculate_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_run:
  push BP
  mov BP, SP
  isub SP, 10
  mov R0, [BP+2]
  mov [BP-1], R0
__if_657_start:
  mov R1, [BP-1]
  iadd R1, 3
  mov R0, [R1]
  igt R0, 0
  jf R0, __if_657_end
  mov R2, [BP-1]
  iadd R2, 3
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
__if_657_end:
  mov R0, 0
  mov [BP-2], R0
__for_665_start:
  mov R0, [BP-2]
  ilt R0, 200
  jf R0, __LogicalAnd_ShortCircuit_674
  mov R2, [BP-1]
  iadd R2, 3
  mov R1, [R2]
  ieq R1, 0
  and R0, R1
__LogicalAnd_ShortCircuit_674:
  jf R0, __for_665_end
  mov R1, [BP-1]
  mov [SP], R1
  call __function_fetch
  mov [BP-3], R0
  mov R0, [BP-3]
  mov R1, 0
  ieq R1, R0
  jt R1, __switch_686_case_0
  mov R1, 1
  ieq R1, R0
  jt R1, __switch_686_case_1
  mov R1, 2
  ieq R1, R0
  jt R1, __switch_686_case_2
  mov R1, 3
  ieq R1, R0
  jt R1, __switch_686_case_3
  mov R1, 9
  ieq R1, R0
  jt R1, __switch_686_case_9
  mov R1, 10
  ieq R1, R0
  jt R1, __switch_686_case_10
  mov R1, 11
  ieq R1, R0
  jt R1, __switch_686_case_11
  mov R1, 12
  ieq R1, R0
  jt R1, __switch_686_case_12
  mov R1, 13
  ieq R1, R0
  jt R1, __switch_686_case_13
  mov R1, 14
  ieq R1, R0
  jt R1, __switch_686_case_14
  mov R1, 15
  ieq R1, R0
  jt R1, __switch_686_case_15
  mov R1, 16
  ieq R1, R0
  jt R1, __switch_686_case_16
  mov R1, 17
  ieq R1, R0
  jt R1, __switch_686_case_17
  jmp __switch_686_default
__switch_686_case_0:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_fetch
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-4]
  mov [SP+1], R1
  call __function_push
  jmp __switch_686_end
__switch_686_case_1:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_fetch
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-1]
  iadd R1, 12
  mov R2, [BP-4]
  iadd R1, R2
  mov R1, [R1]
  mov [SP+1], R1
  call __function_push
  jmp __switch_686_end
__switch_686_case_2:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_fetch
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov R2, [BP-1]
  iadd R2, 12
  mov R3, [BP-4]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  jmp __switch_686_end
__switch_686_case_3:
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-1]
  iadd R1, 4
  mov R3, [BP-1]
  iadd R3, 1
  mov R2, [R3]
  isub R2, 1
  iadd R1, R2
  mov R1, [R1]
  mov [SP+1], R1
  call __function_push
  jmp __switch_686_end
__switch_686_case_11:
  mov R1, [BP-1]
  mov R0, [R1]
  iadd R0, 1
  mov R1, [BP-1]
  iadd R1, 2
  mov [R1], R0
__switch_686_case_9:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_fetch
  mov R1, R0
  mov R2, [BP-1]
  mov [R2], R1
  mov R0, R1
  jmp __switch_686_end
__switch_686_case_10:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_fetch
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
__if_760_start:
  mov R1, [BP-1]
  mov [SP], R1
  call __function_pop
  cib R0
  jf R0, __if_760_end
  mov R0, [BP-4]
  mov R1, [BP-1]
  mov [R1], R0
__if_760_end:
  jmp __switch_686_end
__switch_686_case_12:
  mov R1, [BP-1]
  iadd R1, 2
  mov R0, [R1]
  mov R1, [BP-1]
  mov [R1], R0
  jmp __switch_686_end
__switch_686_case_13:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R2, [BP-4]
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  mov [BP-5], R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-5]
  mov [SP+1], R1
  call __function_push
  jmp __switch_686_end
__switch_686_case_14:
  mov R2, [BP+2]
  mov [SP], R2
  call __function_aim
  mov R1, R0
  mov [BP-5], R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-5]
  mov [SP+1], R1
  call __function_push
  jmp __switch_686_end
__switch_686_case_15:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov [BP-5], R1
  mov R2, [BP+2]
  iadd R2, 14
  mov R1, [R2]
  mov [SP], R1
  mov R2, [BP+2]
  iadd R2, 15
  mov R1, [R2]
  mov [SP+1], R1
  mov R1, [BP-5]
  mov [SP+2], R1
  mov R1, [BP-4]
  mov [SP+3], R1
  mov R1, 0
  mov [SP+4], R1
  call __function_fire
  jmp __switch_686_end
__switch_686_case_16:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R1, [BP+2]
  iadd R1, 14
  mov R0, [R1]
  mov R1, [BP-4]
  iadd R0, R1
  iadd R0, 640
  imod R0, 640
  mov R1, [BP+2]
  iadd R1, 14
  mov [R1], R0
  jmp __switch_686_end
__switch_686_case_17:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov R2, [BP-1]
  iadd R2, 3
  mov [R2], R1
  mov R0, R1
  jmp __switch_686_end
__switch_686_default:
  mov R2, [BP-1]
  mov [SP], R2
  call __function_pop
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R3, [BP-1]
  mov [SP], R3
  call __function_pop
  mov R2, R0
  mov [BP-5], R2
  mov R2, [BP-3]
  mov [SP], R2
  mov R2, [BP-5]
  mov [SP+1], R2
  mov R2, [BP-4]
  mov [SP+2], R2
  call __function_calculate
  mov R1, R0
  mov [BP-4], R1
  mov R0, R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP-4]
  mov [SP+1], R1
  call __function_push
__switch_686_end:
__for_665_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_665_start
__for_665_end:
__function_run_return:
  mov SP, BP
  pop BP
  ret

__function_deploy:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 17
  mov [SP+2], R1
  call __function_fill_words
  mov R1, global_scripts
  mov R3, 3
  mov [SP], R3
  call __function_random_below
  mov R2, R0
  iadd R1, R2
  mov R1, [R1]
  mov R2, [BP+2]
  mov [R2], R1
  mov R0, R1
  mov R2, 560
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  iadd R1, 40
  mov R2, [BP+2]
  iadd R2, 14
  mov [R2], R1
  mov R0, R1
  mov R2, 100
  mov [SP], R2
  call __function_random_below
  mov R1, R0
  iadd R1, 40
  mov R2, [BP+2]
  iadd R2, 15
  mov [R2], R1
  mov R0, R1
  mov R0, 3
  mov R1, [BP+2]
  iadd R1, 16
  mov [R1], R0
__function_deploy_return:
  mov SP, BP
  pop BP
  ret

__function_near:
  push BP
  mov BP, SP
  push R1
  push R2
  push R3
  push R4
  isub SP, 1
  mov R3, [BP+2]
  mov R2, [R3]
  idiv R2, 256
  mov R3, [BP+3]
  isub R2, R3
  mov [SP], R2
  call __function_magnitude
  mov R1, R0
  mov R2, [BP+5]
  ilt R1, R2
  jf R1, __LogicalAnd_ShortCircuit_908
  mov R4, [BP+2]
  iadd R4, 1
  mov R3, [R4]
  idiv R3, 256
  mov R4, [BP+4]
  isub R3, R4
  mov [SP], R3
  call __function_magnitude
  mov R2, R0
  mov R3, [BP+5]
  ilt R2, R3
  and R1, R2
__LogicalAnd_ShortCircuit_908:
  mov R0, R1
__function_near_return:
  iadd SP, 1
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_update_bullet:
  push BP
  mov BP, SP
  isub SP, 5
  mov R1, [BP+2]
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  iadd R0, R1
  mov R1, [BP+2]
  mov [R1], R0
  mov R1, [BP+2]
  iadd R1, 1
  mov R0, [R1]
  mov R2, [BP+2]
  iadd R2, 3
  mov R1, [R2]
  iadd R0, R1
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
  mov R1, [BP+2]
  mov R0, [R1]
  ige R0, 0
  jf R0, __LogicalAnd_ShortCircuit_932
  mov R2, [BP+2]
  mov R1, [R2]
  ilt R1, 163840
  and R0, R1
__LogicalAnd_ShortCircuit_932:
  jf R0, __LogicalAnd_ShortCircuit_939
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  ige R1, 0
  and R0, R1
__LogicalAnd_ShortCircuit_939:
  jf R0, __LogicalAnd_ShortCircuit_944
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  ilt R1, 92160
  and R0, R1
__LogicalAnd_ShortCircuit_944:
  mov R1, [BP+2]
  iadd R1, 4
  mov [R1], R0
__if_949_start:
  mov R1, [BP+2]
  iadd R1, 5
  mov R0, [R1]
  bnot R0
  jf R0, __if_949_end
__if_954_start:
  mov R2, [BP+2]
  mov [SP], R2
  mov R2, [global_ship_x]
  mov [SP+1], R2
  mov R2, [global_ship_y]
  mov [SP+2], R2
  mov R2, 6
  mov [SP+3], R2
  call __function_near
  mov R1, R0
  bnot R1
  mov R0, R1
  jf R0, __if_954_end
  jmp __function_update_bullet_return
__if_954_end:
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 4
  mov [R1], R0
  mov R0, [global_hits]
  mov R1, R0
  iadd R1, 1
  mov [global_hits], R1
  mov R1, 0
  mov [SP], R1
  mov R1, 0.500000
  mov [SP+1], R1
  call __function_beep
  jmp __function_update_bullet_return
__if_949_end:
  mov R0, 0
  mov [BP-1], R0
__for_972_start:
  mov R0, [BP-1]
  ilt R0, 5
  jf R0, __for_972_end
__if_981_start:
  mov R1, [BP+2]
  mov [SP], R1
  mov R2, global_turrets
  mov R3, [BP-1]
  imul R3, 17
  iadd R2, R3
  iadd R2, 14
  mov R1, [R2]
  mov [SP+1], R1
  mov R2, global_turrets
  mov R3, [BP-1]
  imul R3, 17
  iadd R2, R3
  iadd R2, 15
  mov R1, [R2]
  mov [SP+2], R1
  mov R1, 16
  mov [SP+3], R1
  call __function_near
  jf R0, __if_981_end
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 4
  mov [R1], R0
  mov R2, global_turrets
  mov R3, [BP-1]
  imul R3, 17
  iadd R2, R3
  iadd R2, 16
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
__if_1003_start:
  mov R1, global_turrets
  mov R2, [BP-1]
  imul R2, 17
  iadd R1, R2
  iadd R1, 16
  mov R0, [R1]
  igt R0, 0
  jf R0, __if_1003_end
  jmp __for_972_end
__if_1003_end:
  mov R0, [global_score]
  iadd R0, 100
  mov [global_score], R0
  mov R1, global_turrets
  mov R2, [BP-1]
  imul R2, 17
  iadd R1, R2
  mov [SP], R1
  call __function_deploy
__if_981_end:
__for_972_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_972_start
__for_972_end:
__function_update_bullet_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 8
  mov R0, 0
  mov [BP-1], R0
__for_1020_start:
  mov R0, [BP-1]
  ilt R0, 64
  jf R0, __for_1020_end
  mov R2, [BP-1]
  cif R2
  fmul R2, 0.098175
  mov [SP], R2
  call __function_sine
  mov R1, R0
  fmul R1, 256.000000
  cfi R1
  mov R2, global_sines
  mov R3, [BP-1]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
__for_1020_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1020_start
__for_1020_end:
  mov R0, 0
  mov [BP-1], R0
__for_1039_start:
  mov R0, [BP-1]
  ilt R0, 5
  jf R0, __for_1039_end
  mov R1, global_turrets
  mov R2, [BP-1]
  imul R2, 17
  iadd R1, R2
  mov [SP], R1
  call __function_deploy
__for_1039_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1039_start
__for_1039_end:
__while_1053_start:
__while_1053_continue:
  mov R0, 1
  jf R0, __while_1053_end
  call __function_read_pad
  mov R0, [6]
  igt R0, 0
  imul R0, 2
  isgn R0
  iadd R0, 4
  mov [BP-1], R0
  mov R2, [global_ship_x]
  mov R3, [BP-1]
  mov R5, [global_pad]
  mov [SP], R5
  mov R5, [1]
  mov [SP+1], R5
  call __function_axis
  mov R4, R0
  imul R3, R4
  iadd R2, R3
  mov [BP-3], R2
  mov R2, [BP-3]
  mov [SP], R2
  mov R2, 8
  mov [SP+1], R2
  mov R2, 632
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [global_ship_x], R1
  mov R0, R1
  mov R2, [global_ship_y]
  mov R3, [BP-1]
  mov R5, [2]
  mov [SP], R5
  mov R5, [3]
  mov [SP+1], R5
  call __function_axis
  mov R4, R0
  imul R3, R4
  iadd R2, R3
  mov [BP-3], R2
  mov R2, [BP-3]
  mov [SP], R2
  mov R2, 160
  mov [SP+1], R2
  mov R2, 352
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [global_ship_y], R1
  mov R0, R1
__if_1100_start:
  mov R1, [5]
  mov [SP], R1
  call __function_repeats
  jf R0, __if_1100_end
  mov R1, [global_ship_x]
  mov [SP], R1
  mov R1, [global_ship_y]
  mov [SP+1], R1
  mov R1, 48
  mov [SP+2], R1
  mov R1, 8
  mov [SP+3], R1
  mov R1, 1
  mov [SP+4], R1
  call __function_fire
__if_1100_end:
  mov R2, 10
  mov [SP], R2
  mov R2, 0
  mov [SP+1], R2
  mov R2, 30
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-3], R1
  mov R1, [BP-3]
  mov [SP], R1
  call __function_clear
  mov R1, -12533696
  mov [SP], R1
  call __function_ink
  mov R0, 0
  mov [BP-2], R0
__for_1117_start:
  mov R0, [BP-2]
  ilt R0, 5
  jf R0, __for_1117_end
  mov R1, global_turrets
  mov R2, [BP-2]
  imul R2, 17
  iadd R1, R2
  mov [SP], R1
  call __function_run
  mov R2, global_turrets
  mov R3, [BP-2]
  imul R3, 17
  iadd R2, R3
  iadd R2, 14
  mov R1, [R2]
  isub R1, 12
  mov [SP], R1
  mov R2, global_turrets
  mov R3, [BP-2]
  imul R3, 17
  iadd R2, R3
  iadd R2, 15
  mov R1, [R2]
  isub R1, 12
  mov [SP+1], R1
  mov R1, 24
  cif R1
  mov [SP+2], R1
  mov R1, 24
  cif R1
  mov [SP+3], R1
  call __function_box
__for_1117_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_1117_start
__for_1117_end:
  mov R1, -13573904
  mov [SP], R1
  call __function_ink
  mov R0, 0
  mov [BP-2], R0
__for_1149_start:
  mov R0, [BP-2]
  ilt R0, 120
  jf R0, __for_1149_end
__if_1159_start:
  mov R1, global_bullets
  mov R2, [BP-2]
  imul R2, 6
  iadd R1, R2
  iadd R1, 4
  mov R0, [R1]
  bnot R0
  jf R0, __if_1159_end
  jmp __for_1149_continue
__if_1159_end:
  mov R2, global_bullets
  mov R3, [BP-2]
  imul R3, 6
  iadd R2, R3
  mov R1, [R2]
  shl R1, -8
  isub R1, 2
  mov [SP], R1
  mov R2, global_bullets
  mov R3, [BP-2]
  imul R3, 6
  iadd R2, R3
  iadd R2, 1
  mov R1, [R2]
  shl R1, -8
  isub R1, 2
  mov [SP+1], R1
  mov R1, 4
  cif R1
  mov [SP+2], R1
  mov R1, 4
  cif R1
  mov [SP+3], R1
  call __function_box
  mov R1, global_bullets
  mov R2, [BP-2]
  imul R2, 6
  iadd R1, R2
  mov [SP], R1
  call __function_update_bullet
__for_1149_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_1149_start
__for_1149_end:
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R1, 65
  mov [SP], R1
  mov R1, [global_ship_x]
  isub R1, 5
  mov [SP+1], R1
  mov R1, [global_ship_y]
  isub R1, 10
  mov [SP+2], R1
  call __function_glyph
  mov R1, [global_score]
  mov [SP], R1
  mov R1, 10
  mov [SP+1], R1
  mov R1, 4
  mov [SP+2], R1
  call __function_number
  mov R1, [global_hits]
  mov [SP], R1
  mov R1, 580
  mov [SP+1], R1
  mov R1, 4
  mov [SP+2], R1
  call __function_number
  call __function_next_frame
  jmp __while_1053_start
__while_1053_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

