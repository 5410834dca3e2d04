; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_signature 9
  %define global_farm 29
  %define global_card 230
  %define global_notice 231
  %define global_slot_number 232
  %define global_notice_time 233
  %define global_scratch 234

__global_scope_initialization:
  push BP
  mov BP, SP
  mov DR, global_signature
  mov SR, __literal_string_325
  mov CR, 14
  movs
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

__function_card_present:
  push BP
  mov BP, SP
  in R0, MEM_Connected
__function_card_present_return:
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

__function_copy_words:
  push BP
  mov BP, SP
  mov DR, [BP+2]
  mov SR, [BP+3]
  mov CR, [BP+4]
  movs
__function_copy_words_return:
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

__function_notify:
  push BP
  mov BP, SP
  mov R0, [BP+2]
  mov [global_notice], R0
  mov R0, 90
  mov [global_notice_time], R0
__function_notify_return:
  mov SP, BP
  pop BP
  ret

__function_checksum:
  push BP
  mov BP, SP
  isub SP, 3
  push R1
  push R2
  mov R0, -1
  mov [BP-1], R0
  mov R0, 0
  mov [BP-2], R0
__for_352_start:
  mov R0, [BP-2]
  mov R1, [BP+3]
  ilt R0, R1
  jf R0, __for_352_end
  mov R0, [BP-1]
  mov R1, [BP+2]
  mov R2, [BP-2]
  iadd R1, R2
  mov R1, [R1]
  xor R0, R1
  mov [BP-1], R0
  mov R0, 0
  mov [BP-3], R0
__for_367_start:
  mov R0, [BP-3]
  ilt R0, 8
  jf R0, __for_367_end
  mov R0, [BP-1]
  shl R0, -1
  mov R1, [BP-1]
  and R1, 1
  isgn R1
  and R1, 1840808737
  xor R0, R1
  mov [BP-1], R0
__for_367_continue:
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __for_367_start
__for_367_end:
__for_352_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_352_start
__for_352_end:
  mov R0, [BP-1]
__function_checksum_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_put:
  push BP
  mov BP, SP
  mov R0, [BP+3]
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
__function_put_return:
  mov SP, BP
  pop BP
  ret

__function_take:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  mov R0, [BP+2]
  mov R0, [R0]
  mov R0, [R0]
  mov [BP-1], R0
  mov R0, [BP+2]
  mov R0, [R0]
  iadd R0, 1
  lea R1, [BP+2]
  mov R1, [R1]
  mov [R1], R0
  mov R0, [BP-1]
__function_take_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_encode:
  push BP
  mov BP, SP
  isub SP, 5
  mov R0, 34
  mov [BP-1], R0
  mov R0, 0
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [global_farm]
  mov [SP+1], R1
  call __function_put
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [30]
  mov [SP+1], R1
  call __function_put
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [31]
  mov [SP+1], R1
  call __function_put
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [32]
  mov [SP+1], R1
  call __function_put
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [33]
  mov [SP+1], R1
  call __function_put
  mov R0, 0
  mov [BP-2], R0
__for_458_start:
  mov R0, [BP-2]
  ilt R0, 98
  jf R0, __for_458_end
  mov R0, 1
  mov [BP-3], R0
__while_469_start:
__while_469_continue:
  mov R0, [BP-2]
  mov R1, [BP-3]
  iadd R0, R1
  ilt R0, 98
  jf R0, __LogicalAnd_ShortCircuit_480
  mov R13, [BP-1]
  mov R2, [BP-2]
  mov R3, [BP-3]
  iadd R2, R3
  imul R2, 2
  iadd R13, R2
  mov R12, [BP-1]
  mov R2, [BP-2]
  imul R2, 2
  iadd R12, R2
  mov CR, 2
  cmps R1
  bnot R1
  and R0, R1
__LogicalAnd_ShortCircuit_480:
  jf R0, __while_469_end
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __while_469_start
__while_469_end:
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [BP-3]
  mov [SP+1], R1
  call __function_put
  mov R1, [BP+2]
  mov [SP], R1
  mov R2, [BP-1]
  mov R3, [BP-2]
  imul R3, 2
  iadd R2, R3
  mov R1, [R2]
  shl R1, 8
  mov R3, [BP-1]
  mov R4, [BP-2]
  imul R4, 2
  iadd R3, R4
  iadd R3, 1
  mov R2, [R3]
  or R1, R2
  mov [SP+1], R1
  call __function_put
  mov R0, [BP-2]
  mov R1, [BP-3]
  iadd R0, R1
  mov [BP-2], R0
__for_458_continue:
  jmp __for_458_start
__for_458_end:
  mov R2, [BP+2]
  iadd R2, 2
  mov [SP], R2
  mov R3, [BP+2]
  iadd R3, 1
  mov R2, [R3]
  mov [SP+1], R2
  call __function_checksum
  mov R1, R0
  mov R2, [BP+2]
  mov [R2], R1
  mov R0, R1
__function_encode_return:
  mov SP, BP
  pop BP
  ret

__function_decode:
  push BP
  mov BP, SP
  isub SP, 6
  mov R0, 34
  mov [BP-1], R0
  mov R0, [BP+2]
  iadd R0, 2
  mov [BP-2], R0
  lea R2, [BP-2]
  mov [SP], R2
  call __function_take
  mov R1, R0
  mov [global_farm], R1
  mov R0, R1
  lea R2, [BP-2]
  mov [SP], R2
  call __function_take
  mov R1, R0
  mov [30], R1
  mov R0, R1
  lea R2, [BP-2]
  mov [SP], R2
  call __function_take
  mov R1, R0
  mov [31], R1
  mov R0, R1
  lea R2, [BP-2]
  mov [SP], R2
  call __function_take
  mov R1, R0
  mov [32], R1
  mov R0, R1
  lea R2, [BP-2]
  mov [SP], R2
  call __function_take
  mov R1, R0
  mov [33], R1
  mov R0, R1
  mov R0, 0
  mov [BP-3], R0
__for_560_start:
  mov R0, [BP-3]
  ilt R0, 98
  jf R0, __for_560_end
  lea R1, [BP-2]
  mov [SP], R1
  call __function_take
  mov [BP-4], R0
  lea R1, [BP-2]
  mov [SP], R1
  call __function_take
  mov [BP-5], R0
__for_578_start:
  mov R0, [BP-4]
  igt R0, 0
  jf R0, __LogicalAnd_ShortCircuit_583
  mov R1, [BP-3]
  ilt R1, 98
  and R0, R1
__LogicalAnd_ShortCircuit_583:
  jf R0, __for_578_end
  mov R0, [BP-5]
  shl R0, -8
  mov R1, [BP-1]
  mov R2, [BP-3]
  imul R2, 2
  iadd R1, R2
  mov [R1], R0
  mov R0, [BP-5]
  and R0, 255
  mov R1, [BP-1]
  mov R2, [BP-3]
  imul R2, 2
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
__for_578_continue:
  mov R0, [BP-4]
  mov R1, R0
  isub R1, 1
  mov [BP-4], R1
  jmp __for_578_start
__for_578_end:
__for_560_continue:
  jmp __for_560_start
__for_560_end:
__function_decode_return:
  mov SP, BP
  pop BP
  ret

__function_card_is_ours:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  push R2
  mov R0, 0
  mov [BP-1], R0
__for_608_start:
  mov R0, [BP-1]
  ilt R0, 20
  jf R0, __for_608_end
__if_617_start:
  mov R0, [global_card]
  mov R1, [BP-1]
  iadd R0, R1
  mov R0, [R0]
  mov R1, global_signature
  mov R2, [BP-1]
  iadd R1, R2
  mov R1, [R1]
  ine R0, R1
  jf R0, __if_617_end
  mov R0, 0
  jmp __function_card_is_ours_return
__if_617_end:
__for_608_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_608_start
__for_608_end:
  mov R0, 1
__function_card_is_ours_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_save:
  push BP
  mov BP, SP
  isub SP, 206
__if_633_start:
  call __function_card_is_ours
  mov R1, R0
  bnot R1
  jf R1, __LogicalAnd_ShortCircuit_636
  mov R2, [global_card]
  mov R2, [R2]
  ine R2, 0
  and R1, R2
__LogicalAnd_ShortCircuit_636:
  mov R0, R1
  jf R0, __if_633_end
  mov R1, __literal_string_645
  mov [SP], R1
  call __function_notify
  jmp __function_save_return
__if_633_end:
  lea R1, [BP-203]
  mov [SP], R1
  call __function_encode
  mov R1, [global_card]
  mov [SP], R1
  mov R1, global_signature
  mov [SP+1], R1
  mov R1, 20
  mov [SP+2], R1
  call __function_copy_words
  mov R1, [global_card]
  iadd R1, 20
  mov R2, [global_slot_number]
  imul R2, 203
  iadd R1, R2
  mov [SP], R1
  lea R1, [BP-203]
  mov [SP+1], R1
  mov R1, [BP-202]
  iadd R1, 2
  mov [SP+2], R1
  call __function_copy_words
  mov R1, __literal_string_668
  mov [SP], R1
  call __function_notify
__function_save_return:
  mov SP, BP
  pop BP
  ret

__function_load:
  push BP
  mov BP, SP
  isub SP, 205
  mov R12, [global_card]
  iadd R12, 20
  mov R1, [global_slot_number]
  imul R1, 203
  iadd R12, R1
  lea DR, [BP-203]
  mov CR, 203
  movs
__if_676_start:
  call __function_card_is_ours
  mov R1, R0
  bnot R1
  jt R1, __LogicalOr_ShortCircuit_679
  mov R2, [BP-202]
  ieq R2, 0
  or R1, R2
__LogicalOr_ShortCircuit_679:
  mov R0, R1
  jf R0, __if_676_else
  mov R1, __literal_string_685
  mov [SP], R1
  call __function_notify
  jmp __if_676_end
__if_676_else:
__if_686_start:
  mov R1, [BP-202]
  ilt R1, 0
  jt R1, __LogicalOr_ShortCircuit_693
  mov R2, [BP-202]
  igt R2, 201
  or R1, R2
__LogicalOr_ShortCircuit_693:
  jt R1, __LogicalOr_ShortCircuit_700
  mov R2, [BP-203]
  lea R4, [BP-201]
  mov [SP], R4
  mov R4, [BP-202]
  mov [SP+1], R4
  call __function_checksum
  mov R3, R0
  ine R2, R3
  or R1, R2
__LogicalOr_ShortCircuit_700:
  mov R0, R1
  jf R0, __if_686_else
  mov R1, __literal_string_708
  mov [SP], R1
  call __function_notify
  jmp __if_686_end
__if_686_else:
  lea R1, [BP-203]
  mov [SP], R1
  call __function_decode
  mov R1, __literal_string_714
  mov [SP], R1
  call __function_notify
__if_686_end:
__if_676_end:
__function_load_return:
  mov SP, BP
  pop BP
  ret

__function_tend:
  push BP
  mov BP, SP
  isub SP, 2
__if_717_start:
  mov R1, [BP+2]
  mov R0, [R1]
  ieq R0, 5
  jf R0, __if_717_else
  mov R0, 0
  mov R1, [BP+2]
  mov [R1], R0
  mov R0, [32]
  mov R1, R0
  iadd R1, 1
  mov [32], R1
  mov R1, 0
  mov [SP], R1
  mov R1, 2.000000
  mov [SP+1], R1
  call __function_beep
  jmp __if_717_end
__if_717_else:
__if_733_start:
  mov R1, [BP+2]
  mov R0, [R1]
  ieq R0, 0
  jf R0, __if_733_end
  mov R0, 1
  mov R1, [BP+2]
  mov [R1], R0
__if_733_end:
__if_717_end:
  mov R0, 6
  mov R1, [BP+2]
  iadd R1, 1
  mov [R1], R0
__function_tend_return:
  mov SP, BP
  pop BP
  ret

__function_next_day:
  push BP
  mov BP, SP
  isub SP, 6
  mov R0, [31]
  mov R1, R0
  iadd R1, 1
  mov [31], R1
  mov R1, [33]
  fmul R1, 0.700000
  mov R3, 100
  mov [SP], R3
  call __function_random_below
  mov R2, R0
  cif R2
  fmul R2, 0.003000
  fadd R1, R2
  mov [33], R1
  mov R0, R1
  mov R0, 0
  mov [BP-1], R0
__for_764_start:
  mov R0, [BP-1]
  ilt R0, 7
  jf R0, __for_764_end
  mov R0, 0
  mov [BP-2], R0
__for_773_start:
  mov R0, [BP-2]
  ilt R0, 14
  jf R0, __for_773_end
  mov R0, 34
  mov R1, [BP-1]
  imul R1, 28
  iadd R0, R1
  mov R1, [BP-2]
  imul R1, 2
  iadd R0, R1
  mov [BP-3], R0
__if_792_start:
  mov R0, [33]
  fgt R0, 0.600000
  jf R0, __if_792_end
  mov R3, [BP-3]
  iadd R3, 1
  mov R2, [R3]
  iadd R2, 2
  mov [SP], R2
  mov R2, 0
  mov [SP+1], R2
  mov R2, 6
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov R2, [BP-3]
  iadd R2, 1
  mov [R2], R1
  mov R0, R1
__if_792_end:
__if_808_start:
  mov R1, [BP-3]
  iadd R1, 1
  mov R0, [R1]
  ieq R0, 0
  jf R0, __if_808_end
  jmp __for_773_continue
__if_808_end:
  mov R2, [BP-3]
  iadd R2, 1
  mov R0, [R2]
  mov R1, R0
  isub R1, 1
  mov [R2], R1
__if_817_start:
  mov R1, [BP-3]
  mov R0, [R1]
  igt R0, 0
  jf R0, __LogicalAnd_ShortCircuit_824
  mov R2, [BP-3]
  mov R1, [R2]
  ilt R1, 5
  and R0, R1
__LogicalAnd_ShortCircuit_824:
  jf R0, __if_817_end
  mov R2, [BP-3]
  mov R0, [R2]
  mov R1, R0
  iadd R1, 1
  mov [R2], R1
__if_817_end:
__for_773_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_773_start
__for_773_end:
__for_764_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_764_start
__for_764_end:
__function_next_day_return:
  mov SP, BP
  pop BP
  ret

__function_draw:
  push BP
  mov BP, SP
  isub SP, 16
  lea DR, [BP-7]
  mov SR, __literal_string_834
  mov CR, 7
  movs
  mov R2, 30
  mov [SP], R2
  mov R2, 70
  mov [SP+1], R2
  mov R2, 30
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-12], R1
  mov R1, [BP-12]
  mov [SP], R1
  call __function_clear
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R1, [global_farm]
  imul R1, 40
  iadd R1, 38
  mov [SP], R1
  mov R1, [30]
  imul R1, 40
  iadd R1, 38
  mov [SP+1], R1
  mov R1, 40
  cif R1
  mov [SP+2], R1
  mov R1, 40
  cif R1
  mov [SP+3], R1
  call __function_box
  mov R0, 0
  mov [BP-8], R0
__for_857_start:
  mov R0, [BP-8]
  ilt R0, 7
  jf R0, __for_857_end
  mov R0, 0
  mov [BP-9], R0
__for_866_start:
  mov R0, [BP-9]
  ilt R0, 14
  jf R0, __for_866_end
  mov R12, 34
  mov R1, [BP-8]
  imul R1, 28
  iadd R12, R1
  mov R1, [BP-9]
  imul R1, 2
  iadd R12, R1
  lea DR, [BP-11]
  mov CR, 2
  movs
  mov R2, [BP-10]
  imul R2, 12
  isgn R2
  iadd R2, 130
  mov [SP], R2
  mov R2, [BP-10]
  imul R2, 8
  isgn R2
  iadd R2, 90
  mov [SP+1], R2
  mov R2, 40
  mov [SP+2], R2
  call __function_rgb
  mov R1, R0
  mov [BP-12], R1
  mov R1, [BP-12]
  mov [SP], R1
  call __function_ink
  mov R1, [BP-9]
  imul R1, 40
  iadd R1, 40
  mov [SP], R1
  mov R1, [BP-8]
  imul R1, 40
  iadd R1, 40
  mov [SP+1], R1
  mov R1, 36
  cif R1
  mov [SP+2], R1
  mov R1, 36
  cif R1
  mov [SP+3], R1
  call __function_box
__if_912_start:
  mov R0, [BP-11]
  ieq R0, 0
  jf R0, __if_912_end
  jmp __for_866_continue
__if_912_end:
  mov R1, -12533696
  mov [SP], R1
  call __function_ink
  lea R1, [BP-7]
  mov R2, [BP-11]
  iadd R1, R2
  mov R1, [R1]
  mov [SP], R1
  mov R1, [BP-9]
  imul R1, 40
  iadd R1, 53
  mov [SP+1], R1
  mov R1, [BP-8]
  imul R1, 40
  iadd R1, 48
  mov [SP+2], R1
  call __function_glyph
__for_866_continue:
  mov R0, [BP-9]
  mov R1, R0
  iadd R1, 1
  mov [BP-9], R1
  jmp __for_866_start
__for_866_end:
__for_857_continue:
  mov R0, [BP-8]
  mov R1, R0
  iadd R1, 1
  mov [BP-8], R1
  jmp __for_857_start
__for_857_end:
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R1, __literal_string_938
  mov [SP], R1
  mov R1, 40
  mov [SP+1], R1
  mov R1, 10
  mov [SP+2], R1
  call __function_text
  mov R1, [31]
  mov [SP], R1
  mov R1, 80
  mov [SP+1], R1
  mov R1, 10
  mov [SP+2], R1
  call __function_number
  mov R1, [32]
  mov [SP], R1
  mov R1, 230
  mov [SP+1], R1
  mov R1, 10
  mov [SP+2], R1
  call __function_number
  mov R1, [global_slot_number]
  iadd R1, 1
  mov [SP], R1
  mov R1, 350
  mov [SP+1], R1
  mov R1, 10
  mov [SP+2], R1
  call __function_number
__if_957_start:
  mov R0, [global_notice_time]
  igt R0, 0
  jf R0, __if_957_end
  mov R0, [global_notice_time]
  mov R1, R0
  isub R1, 1
  mov [global_notice_time], R1
  mov R1, [global_notice]
  mov [SP], R1
  mov R1, 40
  mov [SP+1], R1
  mov R1, 330
  mov [SP+2], R1
  call __function_text
__if_957_end:
__function_draw_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 5
  mov R0, 1
  mov [BP-1], R0
__for_969_start:
  mov R0, 1
  jf R0, __for_969_end
  mov R0, global_scratch
  mov [global_card], R0
__if_981_start:
  call __function_card_present
  jf R0, __if_981_end
  mov R0, 805306368
  mov [global_card], R0
__if_981_end:
  call __function_read_pad
  mov R2, [global_farm]
  mov R4, [1]
  mov [SP], R4
  call __function_repeats
  mov R3, R0
  iadd R2, R3
  mov R4, [global_pad]
  mov [SP], R4
  call __function_repeats
  mov R3, R0
  isub R2, R3
  mov [BP-2], R2
  mov R2, [BP-2]
  mov [SP], R2
  mov R2, 0
  mov [SP+1], R2
  mov R2, 13
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [global_farm], R1
  mov R0, R1
  mov R2, [30]
  mov R4, [3]
  mov [SP], R4
  call __function_repeats
  mov R3, R0
  iadd R2, R3
  mov R4, [2]
  mov [SP], R4
  call __function_repeats
  mov R3, R0
  isub R2, R3
  mov [BP-2], R2
  mov R2, [BP-2]
  mov [SP], R2
  mov R2, 0
  mov [SP+1], R2
  mov R2, 6
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [30], R1
  mov R0, R1
__if_1024_start:
  mov R0, [5]
  ieq R0, 1
  jf R0, __if_1024_end
  mov R1, 34
  mov R2, [30]
  imul R2, 28
  iadd R1, R2
  mov R2, [global_farm]
  imul R2, 2
  iadd R1, R2
  mov [SP], R1
  call __function_tend
__if_1024_end:
__if_1039_start:
  mov R0, [6]
  ieq R0, 1
  jf R0, __if_1039_end
  mov R0, [global_slot_number]
  iadd R0, 1
  imod R0, 3
  mov [global_slot_number], R0
__if_1039_end:
__if_1052_start:
  mov R0, [7]
  ieq R0, 1
  jf R0, __if_1052_end
  call __function_save
__if_1052_end:
__if_1058_start:
  mov R0, [8]
  ieq R0, 1
  jf R0, __if_1058_end
  call __function_load
__if_1058_end:
__if_1064_start:
  mov R0, [BP-1]
  imod R0, 45
  ieq R0, 0
  jf R0, __if_1064_end
  call __function_next_day
__if_1064_end:
  call __function_draw
  call __function_next_frame
__for_969_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_969_start
__for_969_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

__literal_string_325:
  string "CORPUS FARM 1"
__literal_string_645:
  string "This card belongs to another game"
__literal_string_668:
  string "Saved"
__literal_string_685:
  string "Nothing saved here"
__literal_string_708:
  string "This save is damaged"
__literal_string_714:
  string "Loaded"
__literal_string_834:
  string " .,iY@"
__literal_string_938:
  string "DAY        HARVEST        SLOT"
