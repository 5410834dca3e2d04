; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_items 9
  %define global_choices 41
  %define global_hero_name 46
  %define global_message 55
  %define global_list_window 175
  %define global_talk_window 179
  %define global_purse_window 183
  %define global_screen 187
  %define global_cursor 188
  %define global_revealed 189
  %define global_gold 190
  %define global_by_name 191

__global_scope_initialization:
  push BP
  mov BP, SP
  mov DR, global_hero_name
  mov SR, __literal_string_315
  mov CR, 9
  movs
  mov R0, 20
  mov [global_list_window], R0
  mov R0, 20
  mov [176], R0
  mov R0, 30
  mov [177], R0
  mov R0, 9
  mov [178], R0
  mov R0, 20
  mov [global_talk_window], R0
  mov R0, 240
  mov [180], R0
  mov R0, 58
  mov [181], R0
  mov R0, 4
  mov [182], R0
  mov R0, 380
  mov [global_purse_window], R0
  mov R0, 20
  mov [184], R0
  mov R0, 22
  mov [185], R0
  mov R0, 3
  mov [186], R0
  mov R0, 400
  mov [global_gold], R0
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

__function_frame_number:
  push BP
  mov BP, SP
  in R0, TIM_FrameCounter
__function_frame_number_return:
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

__function_length:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  mov R0, [BP+2]
  mov [BP-1], R0
__while_353_start:
__while_353_continue:
  mov R0, [BP-1]
  mov R0, [R0]
  cib R0
  jf R0, __while_353_end
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __while_353_start
__while_353_end:
  mov R0, [BP-1]
  mov R1, [BP+2]
  isub R0, R1
__function_length_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_append:
  push BP
  mov BP, SP
  isub SP, 5
  mov R2, [BP+3]
  mov [SP], R2
  call __function_length
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  mov R1, [BP+2]
  mov R3, [BP+2]
  mov [SP], R3
  call __function_length
  mov R2, R0
  iadd R1, R2
  mov [BP-2], R1
  mov R1, [BP-2]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  mov R1, [BP-1]
  mov [SP+2], R1
  call __function_copy_words
__function_append_return:
  mov SP, BP
  pop BP
  ret

__function_append_number:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, [BP+2]
  mov R3, [BP+2]
  mov [SP], R3
  call __function_length
  mov R2, R0
  iadd R1, R2
  mov [BP-1], R1
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  call __function_format_number
__function_append_number_return:
  mov SP, BP
  pop BP
  ret

__function_compare:
  push BP
  mov BP, SP
  push R1
  push R2
__while_387_start:
__while_387_continue:
  mov R0, [BP+2]
  mov R0, [R0]
  cib R0
  jf R0, __LogicalAnd_ShortCircuit_390
  mov R1, [BP+2]
  mov R1, [R1]
  mov R2, [BP+3]
  mov R2, [R2]
  ieq R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_390:
  jf R0, __while_387_end
  mov R0, [BP+2]
  mov R1, R0
  iadd R1, 1
  mov [BP+2], R1
  mov R0, [BP+3]
  mov R1, R0
  iadd R1, 1
  mov [BP+3], R1
  jmp __while_387_start
__while_387_end:
  mov R0, [BP+2]
  mov R0, [R0]
  mov R1, [BP+3]
  mov R1, [R1]
  isub R0, R1
__function_compare_return:
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_say:
  push BP
  mov BP, SP
  isub SP, 2
  mov R0, 0
  mov [global_message], R0
  mov R1, global_message
  mov [SP], R1
  mov R1, [BP+2]
  mov [SP+1], R1
  call __function_append
  mov R0, 0
  mov [global_revealed], R0
__function_say_return:
  mov SP, BP
  pop BP
  ret

__function_stock:
  push BP
  mov BP, SP
  mov R0, [BP+3]
  mov R1, global_items
  mov R2, [BP+2]
  imul R2, 4
  iadd R1, R2
  mov [R1], R0
  mov R0, [BP+5]
  mov R1, global_items
  mov R2, [BP+2]
  imul R2, 4
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
  mov R0, [BP+4]
  mov R1, global_items
  mov R2, [BP+2]
  imul R2, 4
  iadd R1, R2
  iadd R1, 2
  mov [R1], R0
__function_stock_return:
  mov SP, BP
  pop BP
  ret

__function_comes_before:
  push BP
  mov BP, SP
  push R1
  push R2
  push R3
  isub SP, 2
__if_446_start:
  mov R0, [global_by_name]
  jf R0, __if_446_end
  mov R3, [BP+2]
  mov R2, [R3]
  mov [SP], R2
  mov R3, [BP+3]
  mov R2, [R3]
  mov [SP+1], R2
  call __function_compare
  mov R1, R0
  ilt R1, 0
  mov R0, R1
  jmp __function_comes_before_return
__if_446_end:
  mov R1, [BP+2]
  iadd R1, 2
  mov R0, [R1]
  mov R2, [BP+3]
  iadd R2, 2
  mov R1, [R2]
  ilt R0, R1
__function_comes_before_return:
  iadd SP, 2
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_sort_items:
  push BP
  mov BP, SP
  isub SP, 8
__if_465_start:
  mov R0, [BP+2]
  mov R1, [BP+3]
  ige R0, R1
  jf R0, __if_465_end
  jmp __function_sort_items_return
__if_465_end:
  mov R0, [BP+2]
  mov [BP-1], R0
  mov R0, [BP+2]
  mov [BP-2], R0
__for_473_start:
  mov R0, [BP-2]
  mov R1, [BP+3]
  ile R0, R1
  jf R0, __for_473_end
__if_482_start:
  mov R1, [BP-2]
  mov R2, [BP+3]
  ieq R1, R2
  jt R1, __LogicalOr_ShortCircuit_495
  mov R3, global_items
  mov R4, [BP-2]
  imul R4, 4
  iadd R3, R4
  mov [SP], R3
  mov R3, global_items
  mov R4, [BP+3]
  imul R4, 4
  iadd R3, R4
  mov [SP+1], R3
  call __function_comes_before
  mov R2, R0
  or R1, R2
__LogicalOr_ShortCircuit_495:
  mov R0, R1
  jf R0, __if_482_end
  mov R12, global_items
  mov R1, [BP-2]
  imul R1, 4
  iadd R12, R1
  lea DR, [BP-6]
  mov CR, 4
  movs
  mov R13, global_items
  mov R1, [BP-2]
  imul R1, 4
  iadd R13, R1
  mov R12, global_items
  mov R1, [BP-1]
  imul R1, 4
  iadd R12, R1
  mov CR, 4
  movs
  mov R13, global_items
  mov R1, [BP-1]
  imul R1, 4
  iadd R13, R1
  lea R12, [BP-6]
  mov CR, 4
  movs
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
__if_482_end:
__for_473_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_473_start
__for_473_end:
  mov R1, [BP+2]
  mov [SP], R1
  mov R1, [BP-1]
  isub R1, 2
  mov [SP+1], R1
  call __function_sort_items
  mov R1, [BP-1]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  call __function_sort_items
__function_sort_items_return:
  mov SP, BP
  pop BP
  ret

__function_open:
  push BP
  mov BP, SP
  isub SP, 1
  mov R0, [BP+2]
  mov [global_screen], R0
  mov R0, 0
  mov [global_cursor], R0
  mov R1, [BP+3]
  mov [SP], R1
  call __function_say
__function_open_return:
  mov SP, BP
  pop BP
  ret

__function_move_cursor:
  push BP
  mov BP, SP
  isub SP, 1
  push R1
  push R2
  push R3
  isub SP, 2
  mov R2, [BP+3]
  mov [SP], R2
  call __function_repeats
  mov R1, R0
  mov R3, [BP+2]
  mov [SP], R3
  call __function_repeats
  mov R2, R0
  isub R1, R2
  mov R0, R1
  mov [BP-1], R0
  mov R0, [global_cursor]
  mov R1, [BP-1]
  iadd R0, R1
  mov R1, [BP+4]
  iadd R0, R1
  mov R1, [BP+4]
  imod R0, R1
  mov [global_cursor], R0
__if_556_start:
  mov R0, [BP-1]
  cib R0
  jf R0, __if_556_end
  mov R1, 0
  mov [SP], R1
  mov R1, 4.000000
  mov [SP+1], R1
  call __function_beep
__if_556_end:
  mov R0, [BP-1]
  ine R0, 0
__function_move_cursor_return:
  iadd SP, 2
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_trade:
  push BP
  mov BP, SP
  isub SP, 2
__if_569_start:
  mov R0, [global_gold]
  mov R1, [BP+3]
  mov R2, [BP+4]
  imul R1, R2
  ilt R0, R1
  jf R0, __if_569_else
  mov R1, __literal_string_576
  mov [SP], R1
  call __function_say
  jmp __if_569_end
__if_569_else:
__if_577_start:
  mov R1, [BP+2]
  iadd R1, 3
  mov R0, [R1]
  mov R1, [BP+3]
  iadd R0, R1
  ilt R0, 0
  jf R0, __if_577_else
  mov R1, __literal_string_585
  mov [SP], R1
  call __function_say
  jmp __if_577_end
__if_577_else:
  mov R0, [global_gold]
  mov R1, [BP+3]
  mov R2, [BP+4]
  imul R1, R2
  isub R0, R1
  mov [global_gold], R0
  mov R1, [BP+2]
  iadd R1, 3
  mov R0, [R1]
  mov R1, [BP+3]
  iadd R0, R1
  mov R1, [BP+2]
  iadd R1, 3
  mov [R1], R0
  mov R1, __literal_string_597
  mov [SP], R1
  call __function_say
  mov R1, global_message
  mov [SP], R1
  mov R2, [BP+2]
  mov R1, [R2]
  mov [SP+1], R1
  call __function_append
  mov R1, global_message
  mov [SP], R1
  mov R1, __literal_string_604
  mov [SP+1], R1
  call __function_append
  mov R1, global_message
  mov [SP], R1
  mov R1, [BP+4]
  mov [SP+1], R1
  call __function_append_number
  mov R1, global_message
  mov [SP], R1
  mov R1, __literal_string_610
  mov [SP+1], R1
  call __function_append
  mov R1, global_message
  mov [SP], R1
  mov R1, global_hero_name
  mov [SP+1], R1
  call __function_append
__if_577_end:
__if_569_end:
__function_trade_return:
  mov SP, BP
  pop BP
  ret

__function_update_counter:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, [2]
  mov [SP], R1
  mov R1, [3]
  mov [SP+1], R1
  mov R1, 5
  mov [SP+2], R1
  call __function_move_cursor
__if_621_start:
  mov R0, [5]
  ine R0, 1
  jf R0, __if_621_end
  jmp __function_update_counter_return
__if_621_end:
  mov R0, [global_cursor]
  mov R1, 0
  ieq R1, R0
  jt R1, __switch_627_case_0
  mov R1, 1
  ieq R1, R0
  jt R1, __switch_627_case_1
  mov R1, 2
  ieq R1, R0
  jt R1, __switch_627_case_2
  mov R1, 3
  ieq R1, R0
  jt R1, __switch_627_case_3
  jmp __switch_627_default
__switch_627_case_0:
  mov R1, 1
  mov [SP], R1
  mov R1, __literal_string_633
  mov [SP+1], R1
  call __function_open
  jmp __switch_627_end
__switch_627_case_1:
  mov R1, 2
  mov [SP], R1
  mov R1, __literal_string_639
  mov [SP+1], R1
  call __function_open
  jmp __switch_627_end
__switch_627_case_2:
  mov R1, 3
  mov [SP], R1
  mov R1, __literal_string_645
  mov [SP+1], R1
  call __function_open
  jmp __switch_627_end
__switch_627_case_3:
  mov R0, [global_by_name]
  bnot R0
  mov [global_by_name], R0
  mov R1, 0
  mov [SP], R1
  mov R1, 7
  mov [SP+1], R1
  call __function_sort_items
  mov R1, __literal_string_659
  mov [SP], R1
  call __function_say
  jmp __switch_627_end
__switch_627_default:
  mov R1, [global_gold]
  mov R3, 40
  mov [SP], R3
  call __function_random_below
  mov R2, R0
  iadd R2, 10
  iadd R1, R2
  mov [global_gold], R1
  mov R0, R1
  mov R1, __literal_string_669
  mov [SP], R1
  call __function_say
__switch_627_end:
__function_update_counter_return:
  mov SP, BP
  pop BP
  ret

__function_update:
  push BP
  mov BP, SP
  isub SP, 4
__if_671_start:
  mov R0, [global_screen]
  ieq R0, 0
  jf R0, __if_671_else
  call __function_update_counter
  jmp __if_671_end
__if_671_else:
__if_676_start:
  mov R0, [6]
  ieq R0, 1
  jf R0, __if_676_else
  mov R1, 0
  mov [SP], R1
  mov R1, __literal_string_683
  mov [SP+1], R1
  call __function_open
  jmp __if_676_end
__if_676_else:
__if_684_start:
  mov R0, [global_screen]
  ieq R0, 3
  jf R0, __if_684_else
  mov R1, [global_pad]
  mov [SP], R1
  mov R1, [1]
  mov [SP+1], R1
  mov R1, 8
  mov [SP+2], R1
  call __function_move_cursor
  mov R2, [2]
  mov [SP], R2
  call __function_repeats
  mov R1, R0
  mov R3, [3]
  mov [SP], R3
  call __function_repeats
  mov R2, R0
  isub R1, R2
  mov R0, R1
  mov [BP-1], R0
__if_704_start:
  mov R0, [BP-1]
  cib R0
  jf R0, __if_704_end
  mov R2, global_hero_name
  mov R3, [global_cursor]
  iadd R2, R3
  mov R2, [R2]
  isub R2, 65
  mov [SP], R2
  mov R2, 0
  mov [SP+1], R2
  mov R2, 25
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov R2, [BP-1]
  iadd R1, R2
  iadd R1, 26
  imod R1, 26
  iadd R1, 65
  mov R2, global_hero_name
  mov R3, [global_cursor]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
__if_704_end:
  jmp __if_684_end
__if_684_else:
__if_728_start:
  mov R1, [2]
  mov [SP], R1
  mov R1, [3]
  mov [SP+1], R1
  mov R1, 8
  mov [SP+2], R1
  call __function_move_cursor
  jf R0, __if_728_end
  mov R2, global_items
  mov R3, [global_cursor]
  imul R3, 4
  iadd R2, R3
  iadd R2, 1
  mov R1, [R2]
  mov [SP], R1
  call __function_say
__if_728_end:
__if_740_start:
  mov R0, [5]
  ine R0, 1
  jf R0, __if_740_end
  jmp __function_update_return
__if_740_end:
__if_746_start:
  mov R0, [global_screen]
  ieq R0, 1
  jf R0, __if_746_else
  mov R1, global_items
  mov R2, [global_cursor]
  imul R2, 4
  iadd R1, R2
  mov [SP], R1
  mov R1, 1
  mov [SP+1], R1
  mov R2, global_items
  mov R3, [global_cursor]
  imul R3, 4
  iadd R2, R3
  iadd R2, 2
  mov R1, [R2]
  mov [SP+2], R1
  call __function_trade
  jmp __if_746_end
__if_746_else:
  mov R1, global_items
  mov R2, [global_cursor]
  imul R2, 4
  iadd R1, R2
  mov [SP], R1
  mov R1, -1
  mov [SP+1], R1
  mov R2, global_items
  mov R3, [global_cursor]
  imul R3, 4
  iadd R2, R3
  iadd R2, 2
  mov R1, [R2]
  idiv R1, 2
  mov [SP+2], R1
  call __function_trade
__if_746_end:
__if_684_end:
__if_676_end:
__if_671_end:
__function_update_return:
  mov SP, BP
  pop BP
  ret

__function_draw_window:
  push BP
  mov BP, SP
  isub SP, 5
  mov R1, -2072528
  mov [SP], R1
  call __function_ink
  mov R2, [BP+2]
  mov R1, [R2]
  mov [SP], R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  mov [SP+1], R1
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  iadd R1, 2
  imul R1, 10
  cif R1
  mov [SP+2], R1
  mov R2, [BP+2]
  iadd R2, 3
  mov R1, [R2]
  iadd R1, 1
  imul R1, 20
  cif R1
  mov [SP+3], R1
  call __function_box
  mov R1, -1
  mov [SP], R1
  call __function_ink
  mov R0, 0
  mov [BP-1], R0
__for_798_start:
  mov R0, [BP-1]
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  iadd R1, 2
  ilt R0, R1
  jf R0, __for_798_end
  mov R1, 45
  mov [SP], R1
  mov R2, [BP+2]
  mov R1, [R2]
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  mov [SP+1], R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  isub R1, 8
  mov [SP+2], R1
  call __function_glyph
  mov R1, 45
  mov [SP], R1
  mov R2, [BP+2]
  mov R1, [R2]
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  mov [SP+1], R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  mov R3, [BP+2]
  iadd R3, 3
  mov R2, [R3]
  imul R2, 20
  iadd R1, R2
  iadd R1, 8
  mov [SP+2], R1
  call __function_glyph
__for_798_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_798_start
__for_798_end:
__function_draw_window_return:
  mov SP, BP
  pop BP
  ret

__function_draw_row:
  push BP
  mov BP, SP
  isub SP, 3
  mov R1, [BP+4]
  mov [SP], R1
  mov R2, [BP+2]
  mov R1, [R2]
  iadd R1, 20
  mov [SP+1], R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  iadd R1, 10
  mov R2, [BP+3]
  imul R2, 20
  iadd R1, R2
  mov [SP+2], R1
  call __function_text
__function_draw_row_return:
  mov SP, BP
  pop BP
  ret

__function_draw_wrapped:
  push BP
  mov BP, SP
  isub SP, 7
  mov R0, 0
  mov [BP-1], R0
  mov R0, 0
  mov [BP-2], R0
  mov R0, 0
  mov [BP-3], R0
__for_869_start:
  mov R0, [BP-3]
  mov R1, [BP+4]
  ilt R0, R1
  jf R0, __LogicalAnd_ShortCircuit_879
  mov R1, [BP+3]
  mov R2, [BP-3]
  iadd R1, R2
  mov R1, [R1]
  cib R1
  and R0, R1
__LogicalAnd_ShortCircuit_879:
  jf R0, __for_869_end
  mov R0, 0
  mov [BP-4], R0
__while_886_start:
__while_886_continue:
  mov R0, [BP+3]
  mov R1, [BP-3]
  mov R2, [BP-4]
  iadd R1, R2
  iadd R0, R1
  mov R0, [R0]
  igt R0, 32
  jf R0, __while_886_end
  mov R0, [BP-4]
  mov R1, R0
  iadd R1, 1
  mov [BP-4], R1
  jmp __while_886_start
__while_886_end:
__if_896_start:
  mov R0, [BP-1]
  mov R1, [BP-4]
  iadd R0, R1
  mov R2, [BP+2]
  iadd R2, 2
  mov R1, [R2]
  igt R0, R1
  jf R0, __if_896_end
  mov R0, 0
  mov [BP-1], R0
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
__if_896_end:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  mov R1, [BP+3]
  mov R2, [BP-3]
  iadd R1, R2
  mov R1, [R1]
  mov [SP], R1
  mov R2, [BP+2]
  mov R1, [R2]
  mov R2, [BP-1]
  imul R2, 10
  iadd R1, R2
  mov [SP+1], R1
  mov R2, [BP+2]
  iadd R2, 1
  mov R1, [R2]
  iadd R1, 10
  mov R2, [BP-2]
  imul R2, 20
  iadd R1, R2
  mov [SP+2], R1
  call __function_glyph
__for_869_continue:
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
  jmp __for_869_start
__for_869_end:
__function_draw_wrapped_return:
  mov SP, BP
  pop BP
  ret

__function_draw_item:
  push BP
  mov BP, SP
  isub SP, 44
  mov R2, global_items
  mov R3, [BP+2]
  imul R3, 4
  iadd R2, R3
  mov R1, [R2]
  mov [SP], R1
  call __function_length
  mov [BP-41], R0
  lea R1, [BP-40]
  mov [SP], R1
  mov R1, 46
  mov [SP+1], R1
  mov R1, 28
  mov [SP+2], R1
  call __function_fill_words
  lea R1, [BP-40]
  mov [SP], R1
  mov R2, global_items
  mov R3, [BP+2]
  imul R3, 4
  iadd R2, R3
  mov R1, [R2]
  mov [SP+1], R1
  mov R1, [BP-41]
  mov [SP+2], R1
  call __function_copy_words
  lea R1, [BP-24]
  mov [SP], R1
  mov R2, global_items
  mov R3, [BP+2]
  imul R3, 4
  iadd R2, R3
  iadd R2, 2
  mov R1, [R2]
  mov [SP+1], R1
  call __function_format_number
  lea R1, [BP-40]
  mov [SP], R1
  mov R1, __literal_string_965
  mov [SP+1], R1
  call __function_append
  lea R1, [BP-40]
  mov [SP], R1
  mov R2, global_items
  mov R3, [BP+2]
  imul R3, 4
  iadd R2, R3
  iadd R2, 3
  mov R1, [R2]
  mov [SP+1], R1
  call __function_append_number
__if_972_start:
  mov R0, [global_screen]
  ieq R0, 1
  jf R0, __LogicalAnd_ShortCircuit_980
  mov R2, global_items
  mov R3, [BP+2]
  imul R3, 4
  iadd R2, R3
  iadd R2, 2
  mov R1, [R2]
  mov R2, [global_gold]
  igt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_980:
  jf R0, __if_972_else
  mov R1, -8355712
  mov [SP], R1
  call __function_ink
  jmp __if_972_end
__if_972_else:
  mov R1, -1
  mov [SP], R1
  call __function_ink
__if_972_end:
  mov R1, global_list_window
  mov [SP], R1
  mov R1, [BP+2]
  mov [SP+1], R1
  lea R1, [BP-40]
  mov [SP+2], R1
  call __function_draw_row
__function_draw_item_return:
  mov SP, BP
  pop BP
  ret

__function_draw:
  push BP
  mov BP, SP
  isub SP, 4
  mov R1, -16777216
  mov [SP], R1
  call __function_clear
  mov R1, global_purse_window
  mov [SP], R1
  call __function_draw_window
  mov R1, global_purse_window
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, global_hero_name
  mov [SP+2], R1
  call __function_draw_row
  mov R1, [global_gold]
  mov [SP], R1
  mov R1, [global_purse_window]
  iadd R1, 20
  mov [SP+1], R1
  mov R1, [184]
  iadd R1, 40
  mov [SP+2], R1
  call __function_number
  mov R1, global_talk_window
  mov [SP], R1
  call __function_draw_window
  mov R1, global_talk_window
  mov [SP], R1
  mov R1, global_message
  mov [SP+1], R1
  mov R1, [global_revealed]
  mov [SP+2], R1
  call __function_draw_wrapped
  mov R1, global_list_window
  mov [SP], R1
  call __function_draw_window
__if_1024_start:
  mov R0, [global_screen]
  ieq R0, 0
  jf R0, __if_1024_else
  mov R0, 0
  mov [BP-1], R0
__for_1028_start:
  mov R0, [BP-1]
  ilt R0, 5
  jf R0, __for_1028_end
  mov R1, global_list_window
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, global_choices
  mov R2, [BP-1]
  iadd R1, R2
  mov R1, [R1]
  mov [SP+2], R1
  call __function_draw_row
__for_1028_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1028_start
__for_1028_end:
  jmp __if_1024_end
__if_1024_else:
__if_1044_start:
  mov R0, [global_screen]
  ine R0, 3
  jf R0, __if_1044_end
  mov R0, 0
  mov [BP-1], R0
__for_1048_start:
  mov R0, [BP-1]
  ilt R0, 8
  jf R0, __for_1048_end
  mov R1, [BP-1]
  mov [SP], R1
  call __function_draw_item
__for_1048_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1048_start
__for_1048_end:
__if_1044_end:
__if_1024_end:
  mov R1, -13573904
  mov [SP], R1
  call __function_ink
__if_1061_start:
  call __function_frame_number
  mov R1, R0
  imod R1, 32
  ige R1, 24
  mov R0, R1
  jf R0, __if_1061_end
  jmp __function_draw_return
__if_1061_end:
__if_1068_start:
  mov R0, [global_screen]
  ieq R0, 3
  jf R0, __if_1068_else
  mov R1, 95
  mov [SP], R1
  mov R1, [global_purse_window]
  mov R2, [global_cursor]
  iadd R2, 2
  imul R2, 10
  iadd R1, R2
  mov [SP+1], R1
  mov R1, [184]
  iadd R1, 14
  mov [SP+2], R1
  call __function_glyph
  jmp __if_1068_end
__if_1068_else:
  mov R1, 62
  mov [SP], R1
  mov R1, [global_list_window]
  iadd R1, 6
  mov [SP+1], R1
  mov R1, [176]
  iadd R1, 10
  mov R2, [global_cursor]
  imul R2, 20
  iadd R1, R2
  mov [SP+2], R1
  call __function_glyph
__if_1068_end:
__function_draw_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 4
  mov R0, __literal_string_1106
  mov [global_choices], R0
  mov R0, __literal_string_1111
  mov [42], R0
  mov R0, __literal_string_1116
  mov [43], R0
  mov R0, __literal_string_1121
  mov [44], R0
  mov R0, __literal_string_1126
  mov [45], R0
  mov R1, 0
  mov [SP], R1
  mov R1, __literal_string_1129
  mov [SP+1], R1
  mov R1, 45
  mov [SP+2], R1
  mov R1, __literal_string_1131
  mov [SP+3], R1
  call __function_stock
  mov R1, 1
  mov [SP], R1
  mov R1, __literal_string_1134
  mov [SP+1], R1
  mov R1, 12
  mov [SP+2], R1
  mov R1, __literal_string_1136
  mov [SP+3], R1
  call __function_stock
  mov R1, 2
  mov [SP], R1
  mov R1, __literal_string_1139
  mov [SP+1], R1
  mov R1, 20
  mov [SP+2], R1
  mov R1, __literal_string_1141
  mov [SP+3], R1
  call __function_stock
  mov R1, 3
  mov [SP], R1
  mov R1, __literal_string_1144
  mov [SP+1], R1
  mov R1, 150
  mov [SP+2], R1
  mov R1, __literal_string_1146
  mov [SP+3], R1
  call __function_stock
  mov R1, 4
  mov [SP], R1
  mov R1, __literal_string_1149
  mov [SP+1], R1
  mov R1, 3
  mov [SP+2], R1
  mov R1, __literal_string_1151
  mov [SP+3], R1
  call __function_stock
  mov R1, 5
  mov [SP], R1
  mov R1, __literal_string_1154
  mov [SP+1], R1
  mov R1, 220
  mov [SP+2], R1
  mov R1, __literal_string_1156
  mov [SP+3], R1
  call __function_stock
  mov R1, 6
  mov [SP], R1
  mov R1, __literal_string_1159
  mov [SP+1], R1
  mov R1, 60
  mov [SP+2], R1
  mov R1, __literal_string_1161
  mov [SP+3], R1
  call __function_stock
  mov R1, 7
  mov [SP], R1
  mov R1, __literal_string_1164
  mov [SP+1], R1
  mov R1, 999
  mov [SP+2], R1
  mov R1, __literal_string_1166
  mov [SP+3], R1
  call __function_stock
  mov R1, 0
  mov [SP], R1
  mov R1, 7
  mov [SP+1], R1
  call __function_sort_items
  mov R1, 0
  mov [SP], R1
  mov R1, __literal_string_1174
  mov [SP+1], R1
  call __function_open
__while_1175_start:
__while_1175_continue:
  mov R0, 1
  jf R0, __while_1175_end
  call __function_read_pad
  call __function_update
  mov R0, [global_revealed]
  iadd R0, 2
  mov [global_revealed], R0
  call __function_draw
  call __function_next_frame
  jmp __while_1175_start
__while_1175_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

__literal_string_315:
  string "ROWAN   "
__literal_string_576:
  string "Come back with a heavier purse."
__literal_string_585:
  string "You cannot sell what you do not have."
__literal_string_597:
  string "One "
__literal_string_604:
  string " for "
__literal_string_610:
  string " gold. A pleasure, "
__literal_string_633:
  string "Everything here fell off a very reputable cart."
__literal_string_639:
  string "I pay half, and I ask no questions."
__literal_string_645:
  string "And what name shall I put in the ledger?"
__literal_string_659:
  string "There, the shelves are in a new order."
__literal_string_669:
  string "You sweep the floor and find a few coins under the mat."
__literal_string_683:
  string "Anything else?"
__literal_string_965:
  string " x"
__literal_string_1106:
  string "Buy"
__literal_string_1111:
  string "Sell"
__literal_string_1116:
  string "Sign the ledger"
__literal_string_1121:
  string "Sort the shelves"
__literal_string_1126:
  string "Work"
__literal_string_1129:
  string "Lantern"
__literal_string_1131:
  string "Shows you exactly what is about to eat you, a full second before it does."
__literal_string_1134:
  string "Rope"
__literal_string_1136:
  string "Fifty feet long. Most pits in this region are sixty."
__literal_string_1139:
  string "Tonic"
__literal_string_1141:
  string "Restores health, removes rust and discourages moths."
__literal_string_1144:
  string "Shield"
__literal_string_1146:
  string "One careful owner, who was sadly struck from behind."
__literal_string_1149:
  string "Biscuit"
__literal_string_1151:
  string "A day\'s food, or a doorstop for a lifetime."
__literal_string_1154:
  string "Sabre"
__literal_string_1156:
  string "The end without the handle goes toward the other party."
__literal_string_1159:
  string "Map"
__literal_string_1161:
  string "Accurate in every detail, though not of this country."
__literal_string_1164:
  string "Amulet"
__literal_string_1166:
  string "Nobody who bought one has ever come back to complain."
__literal_string_1174:
  string "Welcome, traveller. Mind the step, and the thing under the step."
