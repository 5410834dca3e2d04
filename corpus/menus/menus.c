// The shop of a role-playing game: nested menus, word wrap, string building
// and a sorted stock list. The pad selects, A accepts, B goes back.
#include "../console.h"

#define ITEMS 8
#define LINE 28
#define NAME 8

enum Screen { Counter, Buying, Selling, Naming };

struct Item { int* name; int* about; int price, owned; };
struct Window { int x, y, columns, rows; };

Item[ ITEMS ] items;
int*[ 5 ] choices;
int[ NAME + 1 ] hero_name = "ROWAN   ";
int[ 120 ] message;
Window list_window = { 20, 20, 30, 9 };
Window talk_window = { 20, 240, 58, 4 };
Window purse_window = { 380, 20, 22, 3 };
int screen, cursor, revealed, gold = 400;
bool by_name;

int length( int* string )
{
    int* end = string;
    while( *end ) end++;
    return end - string;
}

void append( int* into, int* from )
{
    copy_words( into + length( into ), from, length( from ) + 1 );
}

void append_number( int* into, int value )
{
    format_number( into + length( into ), value );
}

int compare( int* a, int* b )
{
    while( *a && *a == *b )
    {
        a++;
        b++;
    }
    return *a - *b;
}

void say( int* words )
{
    message[ 0 ] = 0;
    append( message, words );
    revealed = 0;
}

void stock( int index, int* name, int price, int* about )
{
    items[ index ].name = name;
    items[ index ].about = about;
    items[ index ].price = price;
}

bool comes_before( Item* a, Item* b )
{
    if( by_name ) return compare( a->name, b->name ) < 0;
    return a->price < b->price;
}

void sort_items( int first, int last )
{
    if( first >= last ) return;
    int split = first;
    for( int i = first; i <= last; i++ )
        if( i == last || comes_before( &items[ i ], &items[ last ] ) )
        {
            Item held = items[ i ];
            items[ i ] = items[ split ];
            items[ split ] = held;
            split++;
        }
    sort_items( first, split - 2 );
    sort_items( split, last );
}

void open( int next, int* greeting )
{
    screen = next;
    cursor = 0;
    say( greeting );
}

bool move_cursor( int less, int more, int count )
{
    int step = repeats( more ) - repeats( less );
    cursor = (cursor + step + count) % count;
    if( step ) beep( 0, 4.0 );
    return step != 0;
}

void trade( Item* item, int count, int price )
{
    if( gold < count * price ) say( "Come back with a heavier purse." );
    else if( item->owned + count < 0 ) say( "You cannot sell what you do not have." );
    else
    {
        gold -= count * price;
        item->owned += count;
        say( "One " );
        append( message, item->name );
        append( message, " for " );
        append_number( message, price );
        append( message, " gold. A pleasure, " );
        append( message, hero_name );
    }
}

void update_counter()
{
    move_cursor( pad.up, pad.down, 5 );
    if( pad.a != 1 ) return;
    switch( cursor )
    {
        case 0: open( Buying, "Everything here fell off a very reputable cart." ); break;
        case 1: open( Selling, "I pay half, and I ask no questions." ); break;
        case 2: open( Naming, "And what name shall I put in the ledger?" ); break;
        case 3:
            by_name = !by_name;
            sort_items( 0, ITEMS - 1 );
            say( "There, the shelves are in a new order." );
            break;
        default:
            gold += 10 + random_below( 40 );
            say( "You sweep the floor and find a few coins under the mat." );
    }
}

void update()
{
    if( screen == Counter ) update_counter();
    else if( pad.b == 1 ) open( Counter, "Anything else?" );
    else if( screen == Naming )
    {
        move_cursor( pad.left, pad.right, NAME );
        int step = repeats( pad.up ) - repeats( pad.down );
        if( step ) hero_name[ cursor ] = 'A' + (clamp( hero_name[ cursor ] - 'A', 0, 25 ) + step + 26) % 26;
    }
    else
    {
        if( move_cursor( pad.up, pad.down, ITEMS ) ) say( items[ cursor ].about );
        if( pad.a != 1 ) return;
        if( screen == Buying ) trade( &items[ cursor ], 1, items[ cursor ].price );
        else trade( &items[ cursor ], -1, items[ cursor ].price / 2 );
    }
}

void draw_window( Window* window )
{
    ink( BLUE );
    box( window->x, window->y, (window->columns + 2) * GLYPH_W, (window->rows + 1) * GLYPH_H );
    ink( WHITE );
    for( int i = 0; i < window->columns + 2; i++ )
    {
        glyph( '-', window->x + i * GLYPH_W, window->y - 8 );
        glyph( '-', window->x + i * GLYPH_W, window->y + window->rows * GLYPH_H + 8 );
    }
}

void draw_row( Window* window, int row, int* string )
{
    text( string, window->x + 2 * GLYPH_W, window->y + 10 + row * GLYPH_H );
}

void draw_wrapped( Window* window, int* string, int visible )
{
    int column = 0, row = 0;
    for( int i = 0; i < visible && string[ i ]; i++ )
    {
        int word = 0;
        while( string[ i + word ] > ' ' ) word++;
        if( column + word > window->columns )
        {
            column = 0;
            row++;
        }
        column++;
        glyph( string[ i ], window->x + column * GLYPH_W, window->y + 10 + row * GLYPH_H );
    }
}

void draw_item( int row )
{
    int[ LINE + 12 ] line;
    int used = length( items[ row ].name );
    fill_words( line, '.', LINE );
    copy_words( line, items[ row ].name, used );
    format_number( &line[ 16 ], items[ row ].price );
    append( line, " x" );
    append_number( line, items[ row ].owned );
    if( screen == Buying && items[ row ].price > gold ) ink( GREY );
    else ink( WHITE );
    draw_row( &list_window, row, line );
}

void draw()
{
    clear( BLACK );
    draw_window( &purse_window );
    draw_row( &purse_window, 0, hero_name );
    number( gold, purse_window.x + 20, purse_window.y + 40 );
    draw_window( &talk_window );
    draw_wrapped( &talk_window, message, revealed );
    draw_window( &list_window );
    if( screen == Counter )
        for( int i = 0; i < 5; i++ ) draw_row( &list_window, i, choices[ i ] );
    else if( screen != Naming )
        for( int i = 0; i < ITEMS; i++ ) draw_item( i );
    ink( YELLOW );
    if( frame_number() % 32 >= 24 ) return;
    if( screen == Naming ) glyph( '_', purse_window.x + (cursor + 2) * GLYPH_W, purse_window.y + 14 );
    else glyph( '>', list_window.x + 6, list_window.y + 10 + cursor * GLYPH_H );
}

void main()
{
    choices[ 0 ] = "Buy";
    choices[ 1 ] = "Sell";
    choices[ 2 ] = "Sign the ledger";
    choices[ 3 ] = "Sort the shelves";
    choices[ 4 ] = "Work";
    stock( 0, "Lantern", 45, "Shows you exactly what is about to eat you, a full second before it does." );
    stock( 1, "Rope", 12, "Fifty feet long. Most pits in this region are sixty." );
    stock( 2, "Tonic", 20, "Restores health, removes rust and discourages moths." );
    stock( 3, "Shield", 150, "One careful owner, who was sadly struck from behind." );
    stock( 4, "Biscuit", 3, "A day's food, or a doorstop for a lifetime." );
    stock( 5, "Sabre", 220, "The end without the handle goes toward the other party." );
    stock( 6, "Map", 60, "Accurate in every detail, though not of this country." );
    stock( 7, "Amulet", 999, "Nobody who bought one has ever come back to complain." );
    sort_items( 0, ITEMS - 1 );
    open( Counter, "Welcome, traveller. Mind the step, and the thing under the step." );
    while( true )
    {
        read_pad();
        update();
        revealed += 2;
        draw();
        next_frame();
    }
}
