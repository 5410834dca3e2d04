// A first-person maze: one ray per screen column, with gems drawn as
// billboards. The pad turns and walks, B strafes, A opens a door.
#include "../console.h"

#define SIDE 16
#define COLUMNS 128
#define COLUMN_W 5
#define GEMS 8

enum Cell { Floor, Stone, Brick, Door };

struct Vector { float x, y; };
struct Hit { float distance; int cell; bool side_on; };
struct Gem { Vector at; bool taken; };

int[ SIDE ][ SIDE ] maze;
float[ COLUMNS ] depth;
Gem[ GEMS ] gems;
Vector eye, facing, plane;
float heading;
int score;

void scatter_gems()
{
    for( int i = 0; i < GEMS; i++ )
    {
        int x, y;
        do
        {
            x = random_below( SIDE );
            y = random_below( SIDE );
        }
        while( maze[ y ][ x ] != Floor );
        gems[ i ].at.x = x + 0.5;
        gems[ i ].at.y = y + 0.5;
        gems[ i ].taken = false;
    }
}

void build_maze()
{
    for( int y = 0; y < SIDE; y++ )
        for( int x = 0; x < SIDE; x++ )
        {
            if( x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1 )
                maze[ y ][ x ] = Stone;
            else if( x % 3 == 0 && y % 3 == 0 )
                maze[ y ][ x ] = Brick;
            else if( (x % 3 == 0 || y % 3 == 0) && random_below( 4 ) == 0 )
                maze[ y ][ x ] = Brick + random_below( 2 );
            else
                maze[ y ][ x ] = Floor;
        }
    eye.x = 7.5;
    eye.y = 7.5;
    scatter_gems();
}

int* cell_at( float x, float y )
{
    return &maze[ (int)y ][ (int)x ];
}

void walk( Vector* direction, float speed )
{
    float x = eye.x + direction->x * speed;
    float y = eye.y + direction->y * speed;
    if( *cell_at( x, eye.y ) == Floor ) eye.x = x;
    if( *cell_at( eye.x, y ) == Floor ) eye.y = y;
}

void steer()
{
    int turn = axis( pad.left, pad.right );
    if( pad.b <= 0 ) heading += turn * 0.04;
    facing.x = cosine( heading );
    facing.y = sine( heading );
    plane.x = -facing.y * 0.66;
    plane.y = facing.x * 0.66;
    if( pad.b > 0 ) walk( &plane, turn * 0.07 );
    walk( &facing, axis( pad.down, pad.up ) * 0.06 );
    if( pad.a == 1 )
    {
        int* ahead = cell_at( eye.x + facing.x * 0.9, eye.y + facing.y * 0.9 );
        if( *ahead == Door )
        {
            *ahead = Floor;
            beep( 0, 0.5 );
        }
    }
}

// How far a ray travels between two grid lines of one axis.
float grid_pace( float component )
{
    if( float_magnitude( component ) < 0.0001 ) return 10000.0;
    return float_magnitude( 1.0 / component );
}

void cast( Vector* ray, Hit* hit )
{
    int x = eye.x, y = eye.y;
    int step_x = 1, step_y = 1;
    float pace_x = grid_pace( ray->x ), pace_y = grid_pace( ray->y );
    float next_x = (x + 1 - eye.x) * pace_x;
    float next_y = (y + 1 - eye.y) * pace_y;
    if( ray->x < 0 )
    {
        step_x = -1;
        next_x = (eye.x - x) * pace_x;
    }
    if( ray->y < 0 )
    {
        step_y = -1;
        next_y = (eye.y - y) * pace_y;
    }
    do
    {
        hit->side_on = next_x >= next_y;
        if( hit->side_on )
        {
            hit->distance = next_y;
            next_y += pace_y;
            y += step_y;
        }
        else
        {
            hit->distance = next_x;
            next_x += pace_x;
            x += step_x;
        }
        hit->cell = maze[ y ][ x ];
    }
    while( hit->cell == Floor );
}

int wall_color( Hit* hit )
{
    int light = clamp( 255 - (int)(hit->distance * 18), 40, 255 );
    if( hit->side_on ) light = light * 3 / 4;
    switch( hit->cell )
    {
        case Brick: return rgb( light, light / 2, light / 4 );
        case Door: return rgb( light / 4, light / 2, light );
        default: return rgb( light, light, light );
    }
}

void draw_walls()
{
    for( int column = 0; column < COLUMNS; column++ )
    {
        float across = 2.0 * column / COLUMNS - 1;
        Vector ray;
        Hit hit;
        ray.x = facing.x + plane.x * across;
        ray.y = facing.y + plane.y * across;
        cast( &ray, &hit );
        depth[ column ] = hit.distance;
        int height = clamp( SCREEN_H / (hit.distance + 0.01), 2, SCREEN_H );
        ink( wall_color( &hit ) );
        box( column * COLUMN_W, (SCREEN_H - height) / 2, COLUMN_W, height );
    }
}

void update_gem( Gem* gem )
{
    float dx = gem->at.x - eye.x, dy = gem->at.y - eye.y;
    if( dx * dx + dy * dy < 0.4 )
    {
        gem->taken = true;
        score++;
        beep( 1, 2.0 );
        if( score % GEMS == 0 ) scatter_gems();
        return;
    }
    float ahead = dx * facing.x + dy * facing.y;
    if( ahead < 0.2 ) return;
    float across = (dy * facing.x - dx * facing.y) / (ahead * 0.66);
    int column = (across + 1) * COLUMNS / 2;
    if( column < 0 || column >= COLUMNS || depth[ column ] < ahead ) return;
    int size = 60 / ahead;
    ink( YELLOW );
    box( column * COLUMN_W - size / 2, SCREEN_H / 2 + size, size, size );
}

void draw_map()
{
    ink( WHITE );
    for( int y = 0; y < SIDE; y++ )
        for( int x = 0; x < SIDE; x++ )
            if( maze[ y ][ x ] != Floor )
                box( 8 + x * 4, 8 + y * 4, 4, 4 );
    ink( RED );
    box( 7 + eye.x * 4, 7 + eye.y * 4, 3, 3 );
}

void main()
{
    bool show_map = true;
    build_maze();
    while( true )
    {
        read_pad();
        if( pad.start == 1 ) build_maze();
        if( pad.y == 1 ) show_map = !show_map;
        steer();
        clear( rgb( 20, 20, 50 ) );
        ink( rgb( 50, 40, 30 ) );
        box( 0, SCREEN_H / 2, SCREEN_W, SCREEN_H / 2 );
        draw_walls();
        for( int i = 0; i < GEMS; i++ )
            if( !gems[ i ].taken ) update_gem( &gems[ i ] );
        if( show_map ) draw_map();
        ink( WHITE );
        text( "GEMS", 540, 8 );
        number( score, 590, 8 );
        next_frame();
    }
}
