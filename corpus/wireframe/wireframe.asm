; program start section
  call __global_scope_initialization
  call __function_main
  hlt

; location of global variables
  %define global_pad 0
  %define global_sines 9
  %define global_cube 265
  %define global_octahedron 315
  %define global_pyramid 365
  %define global_solids 415
  %define global_distance 442

__global_scope_initialization:
  push BP
  mov BP, SP
  mov R0, 32768
  mov [global_distance], R0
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

__function_multiply:
  push BP
  mov BP, SP
  push R1
  mov R0, [BP+2]
  mov R1, [BP+3]
  imul R0, R1
  idiv R0, 4096
__function_multiply_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_fixed_sine:
  push BP
  mov BP, SP
  push R1
  mov R0, global_sines
  mov R1, [BP+2]
  and R1, 255
  iadd R0, R1
  mov R0, [R0]
__function_fixed_sine_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_fixed_cosine:
  push BP
  mov BP, SP
  push R1
  isub SP, 1
  mov R1, [BP+2]
  iadd R1, 64
  mov [SP], R1
  call __function_fixed_sine
__function_fixed_cosine_return:
  iadd SP, 1
  pop R1
  mov SP, BP
  pop BP
  ret

__function_add_point:
  push BP
  mov BP, SP
  isub SP, 1
  mov R0, [BP+2]
  iadd R0, 2
  mov R2, [BP+2]
  mov R1, [R2]
  imul R1, 3
  iadd R0, R1
  mov [BP-1], R0
  mov R0, [BP+3]
  mov R1, [BP-1]
  mov [R1], R0
  mov R0, [BP+4]
  mov R1, [BP-1]
  iadd R1, 1
  mov [R1], R0
  mov R0, [BP+5]
  mov R1, [BP-1]
  iadd R1, 2
  mov [R1], R0
  mov R2, [BP+2]
  mov R0, [R2]
  mov R1, R0
  iadd R1, 1
  mov [R2], R1
__function_add_point_return:
  mov SP, BP
  pop BP
  ret

__function_add_edge:
  push BP
  mov BP, SP
  mov R0, [BP+3]
  mov R1, [BP+2]
  iadd R1, 26
  mov R3, [BP+2]
  iadd R3, 1
  mov R2, [R3]
  imul R2, 2
  iadd R1, R2
  mov [R1], R0
  mov R0, [BP+4]
  mov R1, [BP+2]
  iadd R1, 26
  mov R3, [BP+2]
  iadd R3, 1
  mov R2, [R3]
  imul R2, 2
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
  mov R2, [BP+2]
  iadd R2, 1
  mov R0, [R2]
  mov R1, R0
  iadd R1, 1
  mov [R2], R1
__function_add_edge_return:
  mov SP, BP
  pop BP
  ret

__function_corner:
  push BP
  mov BP, SP
  push R1
__if_416_start:
  mov R0, [BP+2]
  mov R1, [BP+3]
  and R0, R1
  cib R0
  jf R0, __if_416_end
  mov R0, 3072
  jmp __function_corner_return
__if_416_end:
  mov R0, -3072
__function_corner_return:
  pop R1
  mov SP, BP
  pop BP
  ret

__function_build_meshes:
  push BP
  mov BP, SP
  isub SP, 10
  mov R0, 0
  mov [BP-1], R0
__for_434_start:
  mov R0, [BP-1]
  ilt R0, 8
  jf R0, __for_434_end
  mov R2, [BP-1]
  mov [SP], R2
  mov R2, 4
  mov [SP+1], R2
  call __function_corner
  mov R1, R0
  mov [BP-4], R1
  mov R2, [BP-1]
  mov [SP], R2
  mov R2, 2
  mov [SP+1], R2
  call __function_corner
  mov R1, R0
  mov [BP-5], R1
  mov R2, [BP-1]
  mov [SP], R2
  mov R2, 1
  mov [SP+1], R2
  call __function_corner
  mov R1, R0
  mov [BP-6], R1
  mov R1, global_cube
  mov [SP], R1
  mov R1, [BP-6]
  mov [SP+1], R1
  mov R1, [BP-5]
  mov [SP+2], R1
  mov R1, [BP-4]
  mov [SP+3], R1
  call __function_add_point
  mov R0, 1
  mov [BP-2], R0
__for_456_start:
  mov R0, [BP-2]
  ilt R0, 8
  jf R0, __for_456_end
__if_466_start:
  mov R0, [BP-1]
  mov R1, [BP-2]
  and R0, R1
  bnot R0
  jf R0, __if_466_end
  mov R1, global_cube
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, [BP-1]
  mov R2, [BP-2]
  or R1, R2
  mov [SP+2], R1
  call __function_add_edge
__if_466_end:
__for_456_continue:
  mov R0, [BP-2]
  shl R0, 1
  mov [BP-2], R0
  jmp __for_456_start
__for_456_end:
__for_434_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_434_start
__for_434_end:
  mov R0, 0
  mov [BP-1], R0
__for_479_start:
  mov R0, [BP-1]
  ilt R0, 4
  jf R0, __for_479_end
  mov R1, [BP-1]
  imul R1, 256
  idiv R1, 4
  mov [SP], R1
  call __function_fixed_cosine
  mov [BP-2], R0
  mov R1, [BP-1]
  imul R1, 256
  idiv R1, 4
  mov [SP], R1
  call __function_fixed_sine
  mov [BP-3], R0
  mov R1, global_octahedron
  mov [SP], R1
  mov R1, [BP-2]
  mov [SP+1], R1
  mov R1, 0
  mov [SP+2], R1
  mov R1, [BP-3]
  mov [SP+3], R1
  call __function_add_point
  mov R1, global_octahedron
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, [BP-1]
  iadd R1, 1
  imod R1, 4
  mov [SP+2], R1
  call __function_add_edge
  mov R1, global_octahedron
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, 4
  mov [SP+2], R1
  call __function_add_edge
  mov R1, global_octahedron
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, 5
  mov [SP+2], R1
  call __function_add_edge
  mov R1, global_pyramid
  mov [SP], R1
  mov R1, [BP-2]
  mov [SP+1], R1
  mov R1, 2048
  mov [SP+2], R1
  mov R1, [BP-3]
  mov [SP+3], R1
  call __function_add_point
  mov R1, global_pyramid
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, [BP-1]
  iadd R1, 1
  imod R1, 4
  mov [SP+2], R1
  call __function_add_edge
  mov R1, global_pyramid
  mov [SP], R1
  mov R1, [BP-1]
  mov [SP+1], R1
  mov R1, 4
  mov [SP+2], R1
  call __function_add_edge
__for_479_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_479_start
__for_479_end:
  mov R1, global_octahedron
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 4096
  mov [SP+2], R1
  mov R1, 0
  mov [SP+3], R1
  call __function_add_point
  mov R1, global_octahedron
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, -4096
  mov [SP+2], R1
  mov R1, 0
  mov [SP+3], R1
  call __function_add_point
  mov R1, global_pyramid
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, -4096
  mov [SP+2], R1
  mov R1, 0
  mov [SP+3], R1
  call __function_add_point
__function_build_meshes_return:
  mov SP, BP
  pop BP
  ret

__function_rotation:
  push BP
  mov BP, SP
  isub SP, 3
  mov R0, 0
  mov [BP-1], R0
__for_578_start:
  mov R0, [BP-1]
  ilt R0, 3
  jf R0, __for_578_end
  mov R0, 0
  mov [BP-2], R0
__for_587_start:
  mov R0, [BP-2]
  ilt R0, 3
  jf R0, __for_587_end
  mov R0, [BP-1]
  mov R1, [BP-2]
  ieq R0, R1
  imul R0, 4096
  mov R1, [BP+2]
  mov R2, [BP-1]
  imul R2, 3
  iadd R1, R2
  mov R2, [BP-2]
  iadd R1, R2
  mov [R1], R0
__for_587_continue:
  mov R0, [BP-2]
  mov R1, R0
  iadd R1, 1
  mov [BP-2], R1
  jmp __for_587_start
__for_587_end:
__for_578_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_578_start
__for_578_end:
  mov R2, [BP+5]
  mov [SP], R2
  call __function_fixed_cosine
  mov R1, R0
  mov R2, [BP+2]
  mov R3, [BP+3]
  imul R3, 3
  iadd R2, R3
  mov R3, [BP+3]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+5]
  mov [SP], R2
  call __function_fixed_cosine
  mov R1, R0
  mov R2, [BP+2]
  mov R3, [BP+4]
  imul R3, 3
  iadd R2, R3
  mov R3, [BP+4]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+5]
  mov [SP], R2
  call __function_fixed_sine
  mov R1, R0
  isgn R1
  mov R2, [BP+2]
  mov R3, [BP+3]
  imul R3, 3
  iadd R2, R3
  mov R3, [BP+4]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+5]
  mov [SP], R2
  call __function_fixed_sine
  mov R1, R0
  mov R2, [BP+2]
  mov R3, [BP+4]
  imul R3, 3
  iadd R2, R3
  mov R3, [BP+3]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
__function_rotation_return:
  mov SP, BP
  pop BP
  ret

__function_compose:
  push BP
  mov BP, SP
  isub SP, 15
  mov R0, 0
  mov [BP-10], R0
__for_652_start:
  mov R0, [BP-10]
  ilt R0, 3
  jf R0, __for_652_end
  mov R0, 0
  mov [BP-11], R0
__for_661_start:
  mov R0, [BP-11]
  ilt R0, 3
  jf R0, __for_661_end
  mov R0, 0
  mov [BP-12], R0
  mov R0, 0
  mov [BP-13], R0
__for_674_start:
  mov R0, [BP-13]
  ilt R0, 3
  jf R0, __for_674_end
  mov R1, [BP-12]
  mov R3, [BP+3]
  mov R5, [BP-10]
  imul R5, 3
  iadd R3, R5
  mov R4, [BP-13]
  iadd R3, R4
  mov R3, [R3]
  mov [SP], R3
  mov R3, [BP+4]
  mov R5, [BP-13]
  imul R5, 3
  iadd R3, R5
  mov R4, [BP-11]
  iadd R3, R4
  mov R3, [R3]
  mov [SP+1], R3
  call __function_multiply
  mov R2, R0
  iadd R1, R2
  mov [BP-12], R1
  mov R0, R1
__for_674_continue:
  mov R0, [BP-13]
  mov R1, R0
  iadd R1, 1
  mov [BP-13], R1
  jmp __for_674_start
__for_674_end:
  mov R0, [BP-12]
  lea R1, [BP-9]
  mov R2, [BP-10]
  imul R2, 3
  iadd R1, R2
  mov R2, [BP-11]
  iadd R1, R2
  mov [R1], R0
__for_661_continue:
  mov R0, [BP-11]
  mov R1, R0
  iadd R1, 1
  mov [BP-11], R1
  jmp __for_661_start
__for_661_end:
__for_652_continue:
  mov R0, [BP-10]
  mov R1, R0
  iadd R1, 1
  mov [BP-10], R1
  jmp __for_652_start
__for_652_end:
  lea R13, [BP+2]
  mov R13, [R13]
  lea R12, [BP-9]
  mov CR, 9
  movs
__function_compose_return:
  mov SP, BP
  pop BP
  ret

__function_row_times:
  push BP
  mov BP, SP
  push R1
  push R2
  push R3
  push R4
  isub SP, 2
  mov R2, [BP+2]
  mov R2, [R2]
  mov [SP], R2
  mov R3, [BP+3]
  mov R2, [R3]
  mov [SP+1], R2
  call __function_multiply
  mov R1, R0
  mov R3, [BP+2]
  iadd R3, 1
  mov R3, [R3]
  mov [SP], R3
  mov R4, [BP+3]
  iadd R4, 1
  mov R3, [R4]
  mov [SP+1], R3
  call __function_multiply
  mov R2, R0
  iadd R1, R2
  mov R3, [BP+2]
  iadd R3, 2
  mov R3, [R3]
  mov [SP], R3
  mov R4, [BP+3]
  iadd R4, 2
  mov R3, [R4]
  mov [SP+1], R3
  call __function_multiply
  mov R2, R0
  iadd R1, R2
  mov R0, R1
__function_row_times_return:
  iadd SP, 2
  pop R4
  pop R3
  pop R2
  pop R1
  mov SP, BP
  pop BP
  ret

__function_transform:
  push BP
  mov BP, SP
  isub SP, 2
  mov R2, [BP+3]
  mov [SP], R2
  mov R2, [BP+4]
  mov [SP+1], R2
  call __function_row_times
  mov R1, R0
  mov R2, [BP+2]
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+3]
  iadd R2, 3
  mov [SP], R2
  mov R2, [BP+4]
  mov [SP+1], R2
  call __function_row_times
  mov R1, R0
  mov R2, [BP+2]
  iadd R2, 1
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+3]
  iadd R2, 6
  mov [SP], R2
  mov R2, [BP+4]
  mov [SP+1], R2
  call __function_row_times
  mov R1, R0
  mov R2, [BP+2]
  iadd R2, 2
  mov [R2], R1
  mov R0, R1
__function_transform_return:
  mov SP, BP
  pop BP
  ret

__function_line:
  push BP
  mov BP, SP
  isub SP, 10
  mov R1, [BP+4]
  mov R2, [BP+2]
  isub R1, R2
  mov [SP], R1
  call __function_magnitude
  mov [BP-1], R0
  mov R2, [BP+5]
  mov R3, [BP+3]
  isub R2, R3
  mov [SP], R2
  call __function_magnitude
  mov R1, R0
  isgn R1
  mov R0, R1
  mov [BP-2], R0
  mov R1, [BP+4]
  mov R2, [BP+2]
  isub R1, R2
  mov [SP], R1
  mov R1, -1
  mov [SP+1], R1
  mov R1, 1
  mov [SP+2], R1
  call __function_clamp
  mov [BP-3], R0
  mov R1, [BP+5]
  mov R2, [BP+3]
  isub R1, R2
  mov [SP], R1
  mov R1, -1
  mov [SP+1], R1
  mov R1, 1
  mov [SP+2], R1
  call __function_clamp
  mov [BP-4], R0
  mov R0, [BP-1]
  mov R1, [BP-2]
  iadd R0, R1
  mov [BP-5], R0
__while_804_start:
__while_804_continue:
  mov R0, 1
  jf R0, __while_804_end
__if_807_start:
  mov R0, [BP+2]
  ige R0, 0
  jf R0, __LogicalAnd_ShortCircuit_812
  mov R1, [BP+2]
  ilt R1, 160
  and R0, R1
__LogicalAnd_ShortCircuit_812:
  jf R0, __LogicalAnd_ShortCircuit_818
  mov R1, [BP+3]
  ige R1, 0
  and R0, R1
__LogicalAnd_ShortCircuit_818:
  jf R0, __LogicalAnd_ShortCircuit_822
  mov R1, [BP+3]
  ilt R1, 90
  and R0, R1
__LogicalAnd_ShortCircuit_822:
  jf R0, __if_807_end
  mov R1, [BP+2]
  imul R1, 4
  mov [SP], R1
  mov R1, [BP+3]
  imul R1, 4
  mov [SP+1], R1
  mov R1, 4
  cif R1
  mov [SP+2], R1
  mov R1, 4
  cif R1
  mov [SP+3], R1
  call __function_box
__if_807_end:
__if_836_start:
  mov R0, [BP+2]
  mov R1, [BP+4]
  ieq R0, R1
  jf R0, __LogicalAnd_ShortCircuit_841
  mov R1, [BP+3]
  mov R2, [BP+5]
  ieq R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_841:
  jf R0, __if_836_end
  jmp __while_804_end
__if_836_end:
  mov R0, [BP-5]
  imul R0, 2
  mov [BP-6], R0
__if_850_start:
  mov R0, [BP-6]
  mov R1, [BP-2]
  ige R0, R1
  jf R0, __if_850_end
  mov R0, [BP-5]
  mov R1, [BP-2]
  iadd R0, R1
  mov [BP-5], R0
  mov R0, [BP+2]
  mov R1, [BP-3]
  iadd R0, R1
  mov [BP+2], R0
__if_850_end:
__if_861_start:
  mov R0, [BP-6]
  mov R1, [BP-1]
  ile R0, R1
  jf R0, __if_861_end
  mov R0, [BP-5]
  mov R1, [BP-1]
  iadd R0, R1
  mov [BP-5], R0
  mov R0, [BP+3]
  mov R1, [BP-4]
  iadd R0, R1
  mov [BP+3], R0
__if_861_end:
  jmp __while_804_start
__while_804_end:
__function_line_return:
  mov SP, BP
  pop BP
  ret

__function_draw_solid:
  push BP
  mov BP, SP
  isub SP, 43
  mov R1, [BP+2]
  mov R0, [R1]
  mov [BP-34], R0
  lea R1, [BP-9]
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 1
  mov [SP+2], R1
  mov R1, [BP+4]
  mov R3, [BP+2]
  iadd R3, 7
  mov R2, [R3]
  imul R1, R2
  mov [SP+3], R1
  call __function_rotation
  lea R1, [BP-9]
  mov [SP], R1
  mov R1, [BP+3]
  mov [SP+1], R1
  lea R1, [BP-9]
  mov [SP+2], R1
  call __function_compose
  mov R0, 0
  mov [BP-35], R0
__for_900_start:
  mov R0, [BP-35]
  mov R2, [BP-34]
  mov R1, [R2]
  ilt R0, R1
  jf R0, __for_900_end
  lea R1, [BP-38]
  mov [SP], R1
  lea R1, [BP-9]
  mov [SP+1], R1
  mov R1, [BP-34]
  iadd R1, 2
  mov R2, [BP-35]
  imul R2, 3
  iadd R1, R2
  mov [SP+2], R1
  call __function_transform
  mov R0, [BP-36]
  mov R2, [BP+2]
  iadd R2, 4
  iadd R2, 2
  mov R1, [R2]
  iadd R0, R1
  mov R1, [global_distance]
  iadd R0, R1
  mov [BP-39], R0
  mov R0, [BP-38]
  mov R2, [BP+2]
  iadd R2, 4
  mov R1, [R2]
  iadd R0, R1
  imul R0, 100
  mov R1, [BP-39]
  idiv R0, R1
  iadd R0, 80
  lea R1, [BP-33]
  mov R2, [BP-35]
  imul R2, 3
  iadd R1, R2
  mov [R1], R0
  mov R0, [BP-37]
  mov R2, [BP+2]
  iadd R2, 4
  iadd R2, 1
  mov R1, [R2]
  iadd R0, R1
  imul R0, 100
  mov R1, [BP-39]
  idiv R0, R1
  iadd R0, 45
  lea R1, [BP-33]
  mov R2, [BP-35]
  imul R2, 3
  iadd R1, R2
  iadd R1, 1
  mov [R1], R0
__for_900_continue:
  mov R0, [BP-35]
  mov R1, R0
  iadd R1, 1
  mov [BP-35], R1
  jmp __for_900_start
__for_900_end:
  mov R2, [BP+2]
  iadd R2, 8
  mov R1, [R2]
  mov [SP], R1
  call __function_ink
  mov R0, 0
  mov [BP-35], R0
__for_980_start:
  mov R0, [BP-35]
  mov R2, [BP-34]
  iadd R2, 1
  mov R1, [R2]
  ilt R0, R1
  jf R0, __for_980_end
  lea R0, [BP-33]
  mov R2, [BP-34]
  iadd R2, 26
  mov R3, [BP-35]
  imul R3, 2
  iadd R2, R3
  mov R1, [R2]
  imul R1, 3
  iadd R0, R1
  mov [BP-36], R0
  lea R0, [BP-33]
  mov R2, [BP-34]
  iadd R2, 26
  mov R3, [BP-35]
  imul R3, 2
  iadd R2, R3
  iadd R2, 1
  mov R1, [R2]
  imul R1, 3
  iadd R0, R1
  mov [BP-37], R0
  mov R2, [BP-36]
  mov R1, [R2]
  mov [SP], R1
  mov R2, [BP-36]
  iadd R2, 1
  mov R1, [R2]
  mov [SP+1], R1
  mov R2, [BP-37]
  mov R1, [R2]
  mov [SP+2], R1
  mov R2, [BP-37]
  iadd R2, 1
  mov R1, [R2]
  mov [SP+3], R1
  call __function_line
__for_980_continue:
  mov R0, [BP-35]
  mov R1, R0
  iadd R1, 1
  mov [BP-35], R1
  jmp __for_980_start
__for_980_end:
__function_draw_solid_return:
  mov SP, BP
  pop BP
  ret

__function_sort_far_first:
  push BP
  mov BP, SP
  isub SP, 11
  mov R0, 1
  mov [BP-1], R0
__for_1021_start:
  mov R0, [BP-1]
  ilt R0, 3
  jf R0, __for_1021_end
  mov R12, global_solids
  mov R1, [BP-1]
  imul R1, 9
  iadd R12, R1
  lea DR, [BP-10]
  mov CR, 9
  movs
  mov R0, [BP-1]
  mov [BP-11], R0
__while_1039_start:
__while_1039_continue:
  mov R0, [BP-11]
  igt R0, 0
  jf R0, __LogicalAnd_ShortCircuit_1050
  mov R2, global_solids
  mov R3, [BP-11]
  isub R3, 1
  imul R3, 9
  iadd R2, R3
  iadd R2, 4
  iadd R2, 2
  mov R1, [R2]
  mov R2, [BP-4]
  ilt R1, R2
  and R0, R1
__LogicalAnd_ShortCircuit_1050:
  jf R0, __while_1039_end
  mov R13, global_solids
  mov R1, [BP-11]
  imul R1, 9
  iadd R13, R1
  mov R12, global_solids
  mov R1, [BP-11]
  isub R1, 1
  imul R1, 9
  iadd R12, R1
  mov CR, 9
  movs
  mov R0, [BP-11]
  mov R1, R0
  isub R1, 1
  mov [BP-11], R1
  jmp __while_1039_start
__while_1039_end:
  mov R13, global_solids
  mov R1, [BP-11]
  imul R1, 9
  iadd R13, R1
  lea R12, [BP-10]
  mov CR, 9
  movs
__for_1021_continue:
  mov R0, [BP-1]
  mov R1, R0
  iadd R1, 1
  mov [BP-1], R1
  jmp __for_1021_start
__for_1021_end:
__function_sort_far_first_return:
  mov SP, BP
  pop BP
  ret

__function_add_solid:
  push BP
  mov BP, SP
  isub SP, 1
  mov R0, [BP+3]
  mov R1, global_solids
  mov R2, [BP+2]
  imul R2, 9
  iadd R1, R2
  mov [R1], R0
  mov R2, [BP+2]
  imul R2, 256
  idiv R2, 3
  mov [SP], R2
  call __function_fixed_cosine
  mov R1, R0
  imul R1, 5
  idiv R1, 2
  mov R2, global_solids
  mov R3, [BP+2]
  imul R3, 9
  iadd R2, R3
  iadd R2, 1
  mov [R2], R1
  mov R0, R1
  mov R2, [BP+2]
  imul R2, 256
  idiv R2, 3
  mov [SP], R2
  call __function_fixed_sine
  mov R1, R0
  imul R1, 5
  idiv R1, 2
  mov R2, global_solids
  mov R3, [BP+2]
  imul R3, 9
  iadd R2, R3
  iadd R2, 1
  iadd R2, 2
  mov [R2], R1
  mov R0, R1
  mov R0, [BP+2]
  iadd R0, 1
  mov R1, global_solids
  mov R2, [BP+2]
  imul R2, 9
  iadd R1, R2
  iadd R1, 7
  mov [R1], R0
  mov R0, [BP+4]
  mov R1, global_solids
  mov R2, [BP+2]
  imul R2, 9
  iadd R1, R2
  iadd R1, 8
  mov [R1], R0
__function_add_solid_return:
  mov SP, BP
  pop BP
  ret

__function_main:
  push BP
  mov BP, SP
  isub SP, 28
  mov R0, 0
  mov [BP-1], R0
  mov R0, 20
  mov [BP-2], R0
  mov R0, 0
  mov [BP-3], R0
  mov R0, 0
  mov [BP-4], R0
  mov R0, 0
  mov [BP-5], R0
__for_1139_start:
  mov R0, [BP-5]
  ilt R0, 256
  jf R0, __for_1139_end
  mov R2, [BP-5]
  cif R2
  fmul R2, 6.283185
  fdiv R2, 256.000000
  mov [SP], R2
  call __function_sine
  mov R1, R0
  fmul R1, 4096.000000
  cfi R1
  mov R2, global_sines
  mov R3, [BP-5]
  iadd R2, R3
  mov [R2], R1
  mov R0, R1
__for_1139_continue:
  mov R0, [BP-5]
  mov R1, R0
  iadd R1, 1
  mov [BP-5], R1
  jmp __for_1139_start
__for_1139_end:
  call __function_build_meshes
  mov R1, 0
  mov [SP], R1
  mov R1, global_cube
  mov [SP+1], R1
  mov R1, -13618976
  mov [SP+2], R1
  call __function_add_solid
  mov R1, 1
  mov [SP], R1
  mov R1, global_octahedron
  mov [SP+1], R1
  mov R1, -12533696
  mov [SP+2], R1
  call __function_add_solid
  mov R1, 2
  mov [SP], R1
  mov R1, global_pyramid
  mov [SP+1], R1
  mov R1, -13573904
  mov [SP+2], R1
  call __function_add_solid
__while_1176_start:
__while_1176_continue:
  mov R0, 1
  jf R0, __while_1176_end
  call __function_read_pad
  mov R1, [BP-1]
  mov R3, [global_pad]
  mov [SP], R3
  mov R3, [1]
  mov [SP+1], R3
  call __function_axis
  mov R2, R0
  imul R2, 2
  iadd R1, R2
  mov [BP-1], R1
  mov R0, R1
  mov R1, [BP-2]
  mov R3, [2]
  mov [SP], R3
  mov R3, [3]
  mov [SP+1], R3
  call __function_axis
  mov R2, R0
  iadd R1, R2
  mov [BP-2], R1
  mov R0, R1
  mov R2, [global_distance]
  mov R4, [5]
  mov [SP], R4
  mov R4, [6]
  mov [SP+1], R4
  call __function_axis
  mov R3, R0
  imul R3, 4096
  idiv R3, 16
  iadd R2, R3
  mov [BP-24], R2
  mov R2, [BP-24]
  mov [SP], R2
  mov R2, 28672
  mov [SP+1], R2
  mov R2, 65536
  mov [SP+2], R2
  call __function_clamp
  mov R1, R0
  mov [global_distance], R1
  mov R0, R1
__if_1219_start:
  mov R0, [7]
  ieq R0, 1
  jf R0, __if_1219_end
  mov R0, [BP-4]
  bnot R0
  mov [BP-4], R0
__if_1219_end:
__if_1228_start:
  mov R0, [BP-4]
  bnot R0
  jf R0, __if_1228_end
  mov R0, [BP-3]
  mov R1, R0
  iadd R1, 1
  mov [BP-3], R1
__if_1228_end:
  lea R1, [BP-13]
  mov [SP], R1
  mov R1, 0
  mov [SP+1], R1
  mov R1, 2
  mov [SP+2], R1
  mov R1, [BP-1]
  mov [SP+3], R1
  call __function_rotation
  lea R1, [BP-22]
  mov [SP], R1
  mov R1, 1
  mov [SP+1], R1
  mov R1, 2
  mov [SP+2], R1
  mov R1, [BP-2]
  mov [SP+3], R1
  call __function_rotation
  lea R1, [BP-13]
  mov [SP], R1
  lea R1, [BP-22]
  mov [SP+1], R1
  lea R1, [BP-13]
  mov [SP+2], R1
  call __function_compose
  mov R0, 0
  mov [BP-23], R0
__for_1252_start:
  mov R0, [BP-23]
  ilt R0, 3
  jf R0, __for_1252_end
  mov R1, global_solids
  mov R2, [BP-23]
  imul R2, 9
  iadd R1, R2
  iadd R1, 4
  mov [SP], R1
  lea R1, [BP-13]
  mov [SP+1], R1
  mov R1, global_solids
  mov R2, [BP-23]
  imul R2, 9
  iadd R1, R2
  iadd R1, 1
  mov [SP+2], R1
  call __function_transform
__for_1252_continue:
  mov R0, [BP-23]
  mov R1, R0
  iadd R1, 1
  mov [BP-23], R1
  jmp __for_1252_start
__for_1252_end:
  call __function_sort_far_first
  mov R1, -16777216
  mov [SP], R1
  call __function_clear
  mov R0, 0
  mov [BP-23], R0
__for_1277_start:
  mov R0, [BP-23]
  ilt R0, 3
  jf R0, __for_1277_end
  mov R1, global_solids
  mov R2, [BP-23]
  imul R2, 9
  iadd R1, R2
  mov [SP], R1
  lea R1, [BP-13]
  mov [SP+1], R1
  mov R1, [BP-3]
  mov [SP+2], R1
  call __function_draw_solid
__for_1277_continue:
  mov R0, [BP-23]
  mov R1, R0
  iadd R1, 1
  mov [BP-23], R1
  jmp __for_1277_start
__for_1277_end:
  call __function_next_frame
  jmp __while_1176_start
__while_1176_end:
__function_main_return:
  mov SP, BP
  pop BP
  ret

