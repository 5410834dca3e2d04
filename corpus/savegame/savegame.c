// A farm that saves to the memory card: run-length coding, a checksum and
// three slots. The pad moves, A tends a plot, B picks a slot, X saves, Y loads.
#include "../console.h"

#define W 14
#define H 7
#define PLOTS 98
#define SLOTS 3
#define RIPE 5
#define SIGNATURE 20

union Number { int bits; float value; };

struct Plot { int growth, water; };
struct Farm { int x, y, day, harvest; Number rain; Plot[ H ][ W ] plots; };

struct Slot
{
    int checksum, length;
    int[ 5 + 2 * PLOTS ] words;
};

struct Card { int[ SIGNATURE ] signature; Slot[ SLOTS ] slots; };

int[ SIGNATURE ] signature = "CORPUS FARM 1";
Farm farm;
Card* card;
int* notice;
int slot_number, notice_time;

// Stands in for a missing card, so that saves last until power-off.
Card scratch;

void notify( int* message )
{
    notice = message;
    notice_time = 90;
}

int checksum( int* words, int count )
{
    int sum = -1;
    for( int i = 0; i < count; i++ )
    {
        sum ^= words[ i ];
        for( int bit = 0; bit < 8; bit++ )
            sum = (sum >> 1) ^ (0x6DB88321 & -(sum & 1));
    }
    return sum;
}

void put( Slot* slot, int word )
{
    slot->words[ slot->length ] = word;
    slot->length++;
}

int take( int** reader )
{
    int word = **reader;
    *reader = *reader + 1;
    return word;
}

void encode( Slot* slot )
{
    Plot* plots = &farm.plots[ 0 ][ 0 ];
    slot->length = 0;
    put( slot, farm.x );
    put( slot, farm.y );
    put( slot, farm.day );
    put( slot, farm.harvest );
    put( slot, farm.rain.bits );
    for( int i = 0; i < PLOTS; )
    {
        int run = 1;
        while( i + run < PLOTS && plots[ i + run ] == plots[ i ] ) run++;
        put( slot, run );
        put( slot, plots[ i ].growth << 8 | plots[ i ].water );
        i += run;
    }
    slot->checksum = checksum( slot->words, slot->length );
}

void decode( Slot* slot )
{
    Plot* plots = &farm.plots[ 0 ][ 0 ];
    int* reader = slot->words;
    farm.x = take( &reader );
    farm.y = take( &reader );
    farm.day = take( &reader );
    farm.harvest = take( &reader );
    farm.rain.bits = take( &reader );
    for( int i = 0; i < PLOTS; )
    {
        int run = take( &reader );
        int packed = take( &reader );
        for( ; run > 0 && i < PLOTS; run-- )
        {
            plots[ i ].growth = packed >> 8;
            plots[ i ].water = packed & 255;
            i++;
        }
    }
}

bool card_is_ours()
{
    for( int i = 0; i < SIGNATURE; i++ )
        if( card->signature[ i ] != signature[ i ] ) return false;
    return true;
}

void save()
{
    Slot slot;
    if( !card_is_ours() && card->signature[ 0 ] != 0 )
    {
        notify( "This card belongs to another game" );
        return;
    }
    encode( &slot );
    copy_words( card->signature, signature, SIGNATURE );
    copy_words( &card->slots[ slot_number ], &slot, 2 + slot.length );
    notify( "Saved" );
}

void load()
{
    Slot slot = card->slots[ slot_number ];
    if( !card_is_ours() || slot.length == 0 ) notify( "Nothing saved here" );
    else if( slot.length < 0 || slot.length > sizeof( slot.words )
          || slot.checksum != checksum( slot.words, slot.length ) )
        notify( "This save is damaged" );
    else
    {
        decode( &slot );
        notify( "Loaded" );
    }
}

void tend( Plot* plot )
{
    if( plot->growth == RIPE )
    {
        plot->growth = 0;
        farm.harvest++;
        beep( 0, 2.0 );
    }
    else if( plot->growth == 0 ) plot->growth = 1;
    plot->water = 6;
}

void next_day()
{
    farm.day++;
    farm.rain.value = farm.rain.value * 0.7 + random_below( 100 ) * 0.003;
    for( int y = 0; y < H; y++ )
        for( int x = 0; x < W; x++ )
        {
            Plot* plot = &farm.plots[ y ][ x ];
            if( farm.rain.value > 0.6 ) plot->water = clamp( plot->water + 2, 0, 6 );
            if( plot->water == 0 ) continue;
            plot->water--;
            if( plot->growth > 0 && plot->growth < RIPE ) plot->growth++;
        }
}

void draw()
{
    int[ 7 ] stages = " .,iY@";
    clear( rgb( 30, 70, 30 ) );
    ink( WHITE );
    box( 38 + farm.x * 40, 38 + farm.y * 40, 40, 40 );
    for( int y = 0; y < H; y++ )
        for( int x = 0; x < W; x++ )
        {
            Plot plot = farm.plots[ y ][ x ];
            ink( rgb( 130 - plot.water * 12, 90 - plot.water * 8, 40 ) );
            box( 40 + x * 40, 40 + y * 40, 36, 36 );
            if( plot.growth == 0 ) continue;
            ink( GREEN );
            glyph( stages[ plot.growth ], 53 + x * 40, 48 + y * 40 );
        }
    ink( WHITE );
    text( "DAY        HARVEST        SLOT", 40, 10 );
    number( farm.day, 80, 10 );
    number( farm.harvest, 230, 10 );
    number( slot_number + 1, 350, 10 );
    if( notice_time > 0 )
    {
        notice_time--;
        text( notice, 40, 330 );
    }
}

void main()
{
    for( int tick = 1; true; tick++ )
    {
        card = &scratch;
        if( card_present() ) card = (Card*)0x30000000;
        read_pad();
        farm.x = clamp( farm.x + repeats( pad.right ) - repeats( pad.left ), 0, W - 1 );
        farm.y = clamp( farm.y + repeats( pad.down ) - repeats( pad.up ), 0, H - 1 );
        if( pad.a == 1 ) tend( &farm.plots[ farm.y ][ farm.x ] );
        if( pad.b == 1 ) slot_number = (slot_number + 1) % SLOTS;
        if( pad.x == 1 ) save();
        if( pad.y == 1 ) load();
        if( tick % 45 == 0 ) next_day();
        draw();
        next_frame();
    }
}
