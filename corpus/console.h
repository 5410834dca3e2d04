// The console as the corpus programs see it. They draw only with the BIOS
// texture (its font and its white pixel), so none needs an asset file.
#ifndef CONSOLE_H
#define CONSOLE_H

#define SCREEN_W 640
#define SCREEN_H 360
#define GLYPH_W 10
#define GLYPH_H 20
#define WHITE_PIXEL 256

#define BLACK 0xFF000000
#define WHITE 0xFFFFFFFF
#define GREY 0xFF808080
#define RED 0xFF3030E0
#define GREEN 0xFF40C040
#define BLUE 0xFFE06030
#define YELLOW 0xFF30E0F0

#define BLEND_ALPHA 0x20
#define BLEND_ADD 0x21

// Each control counts frames: positive while held, 1 when just pressed.
struct Pad
{
    int left, right, up, down, start, a, b, x, y;
};

Pad pad;

void read_pad()
{
    Pad* into = &pad;
    asm
    {
        "mov R1, {into}"
        "out INP_SelectedGamepad, 0"
        "in R0, INP_GamepadLeft"        "mov [R1], R0"
        "in R0, INP_GamepadRight"       "mov [R1+1], R0"
        "in R0, INP_GamepadUp"          "mov [R1+2], R0"
        "in R0, INP_GamepadDown"        "mov [R1+3], R0"
        "in R0, INP_GamepadButtonStart" "mov [R1+4], R0"
        "in R0, INP_GamepadButtonA"     "mov [R1+5], R0"
        "in R0, INP_GamepadButtonB"     "mov [R1+6], R0"
        "in R0, INP_GamepadButtonX"     "mov [R1+7], R0"
        "in R0, INP_GamepadButtonY"     "mov [R1+8], R0"
    }
}

// -1, 0 or 1 from two opposite controls.
int axis( int less, int more )
{
    if( less > 0 ) return -1;
    if( more > 0 ) return 1;
    return 0;
}

// True when pressed, then again at intervals while held.
bool repeats( int control )
{
    return control == 1 || (control > 12 && control % 4 == 0);
}

void next_frame() { asm { "wait" } }
int frame_number() { asm { "in R0, TIM_FrameCounter" } }
int random_word() { asm { "in R0, RNG_CurrentValue" } }
bool card_present() { asm { "in R0, MEM_Connected" } }

int random_below( int limit )
{
    return random_word() % limit;
}

int clamp( int value, int low, int high )
{
    if( value < low ) return low;
    if( value > high ) return high;
    return value;
}

int magnitude( int value ) { asm { "mov R0, {value}" "iabs R0" } }
float float_magnitude( float value ) { asm { "mov R0, {value}" "fabs R0" } }
float sine( float angle ) { asm { "mov R0, {angle}" "sin R0" } }
float cosine( float angle ) { return sine( angle + 1.570796 ); }

void fill_words( void* into, int value, int count )
{
    asm { "mov DR, {into}" "mov SR, {value}" "mov CR, {count}" "sets" }
}

void copy_words( void* into, void* from, int count )
{
    asm { "mov DR, {into}" "mov SR, {from}" "mov CR, {count}" "movs" }
}

int rgb( int red, int green, int blue )
{
    return BLACK | (blue << 16) | (green << 8) | red;
}

void clear( int color )
{
    asm { "mov R0, {color}" "out GPU_ClearColor, R0" "out GPU_Command, GPUCommand_ClearScreen" }
}

void ink( int color ) { asm { "mov R0, {color}" "out GPU_MultiplyColor, R0" } }
void blend( int mode ) { asm { "mov R0, {mode}" "out GPU_ActiveBlending, R0" } }

void place( int region, int x, int y )
{
    asm
    {
        "mov R0, {region}" "out GPU_SelectedRegion, R0"
        "mov R0, {x}"      "out GPU_DrawingPointX, R0"
        "mov R0, {y}"      "out GPU_DrawingPointY, R0"
    }
}

void glyph( int code, int x, int y )
{
    place( code, x, y );
    asm { "out GPU_Command, GPUCommand_DrawRegion" }
}

void box( int x, int y, float width, float height )
{
    place( WHITE_PIXEL, x, y );
    asm
    {
        "mov R0, {width}"  "out GPU_DrawingScaleX, R0"
        "mov R0, {height}" "out GPU_DrawingScaleY, R0"
        "out GPU_Command, GPUCommand_DrawRegionZoomed"
    }
}

void text( int* string, int x, int y )
{
    while( *string )
    {
        glyph( *string, x, y );
        x += GLYPH_W;
        string++;
    }
}

// Writes a decimal number and its terminator: up to 12 words.
void format_number( int* into, int value )
{
    int[ 10 ] digits;
    int count = 0;
    if( value < 0 )
    {
        *into = '-';
        into++;
    }
    do
    {
        digits[ count ] = '0' + magnitude( value % 10 );
        count++;
        value /= 10;
    }
    while( value != 0 );
    for( int i = 0; i < count; i++ )
        into[ i ] = digits[ count - 1 - i ];
    into[ count ] = 0;
}

void number( int value, int x, int y )
{
    int[ 12 ] string;
    format_number( string, value );
    text( string, x, y );
}

// Plays the BIOS sound on a channel, at a speed that sets its pitch.
void beep( int channel, float speed )
{
    asm
    {
        "mov R0, {channel}" "out SPU_SelectedChannel, R0"
        "mov R0, {speed}"   "out SPU_ChannelSpeed, R0"
        "out SPU_Command, SPUCommand_PlaySelectedChannel"
    }
}

#endif
