// A scrolling tile-map platformer with coins, spikes and patrolling enemies.
// The pad runs, A jumps, B sprints. Positions are in sixteenths of a pixel.
#include "../console.h"

#define TILE 20
#define UNIT 16
#define SPAN 320
#define MAP_W 96
#define MAP_H 18
#define ENEMIES 12

enum Tile { Air, Earth, Ledge, Coin, Spike, Flag };

struct Body
{
    int x, y, width, height, speed_x, speed_y;
    bool grounded, blocked;
};

struct Enemy { Body body; int direction; bool alive; };

int[ MAP_H ][ MAP_W ] map;
int[ 6 ] tile_colors = { BLACK, 0xFF305080, GREEN, YELLOW, RED, WHITE };
Enemy[ ENEMIES ] enemies;
Body hero;
int camera, coins, lives = 3, level = 1;

int tile_at( int x, int y )
{
    if( x < 0 || x >= MAP_W * SPAN ) return Earth;
    if( y < 0 || y >= MAP_H * SPAN ) return Air;
    return map[ y / SPAN ][ x / SPAN ];
}

bool solid( int x, int y )
{
    int tile = tile_at( x, y );
    return tile == Earth || tile == Ledge;
}

bool stuck( Body* body )
{
    int right = body->x + body->width - 1;
    int bottom = body->y + body->height - 1;
    return solid( body->x, body->y ) || solid( right, body->y )
        || solid( body->x, bottom ) || solid( right, bottom );
}

bool touching( Body* a, Body* b )
{
    return a->x < b->x + b->width && b->x < a->x + a->width
        && a->y < b->y + b->height && b->y < a->y + a->height;
}

void spawn( Body* body, int column )
{
    Body fresh = { 0, 0, 14 * UNIT, 18 * UNIT, 0, 0, false, false };
    fresh.x = column * SPAN;
    *body = fresh;
}

void build_level()
{
    int ground = 14;
    fill_words( map, Air, sizeof( map ) );
    for( int x = 0; x < MAP_W; x++ )
    {
        if( x % 5 == 4 ) ground = clamp( ground + random_below( 3 ) - 1, 10, 16 );
        if( x % 19 == 18 ) continue;
        for( int y = ground; y < MAP_H; y++ )
            map[ y ][ x ] = Earth;
        if( x % 11 > 7 ) map[ ground - 4 ][ x ] = Ledge;
        int luck = random_below( 20 );
        if( luck < 6 ) map[ ground - 1 - luck % 3 ][ x ] = Coin;
        else if( luck == 6 && x > 4 ) map[ ground - 1 ][ x ] = Spike;
    }
    map[ ground - 1 ][ MAP_W - 1 ] = Flag;
    for( int i = 0; i < ENEMIES; i++ )
    {
        spawn( &enemies[ i ].body, 9 + i * 7 );
        enemies[ i ].direction = (i & 1) * 2 - 1;
        enemies[ i ].alive = true;
    }
    spawn( &hero, 2 );
}

void move( Body* body )
{
    body->speed_y = clamp( body->speed_y + 6, -150, 120 );
    body->x += body->speed_x;
    body->blocked = stuck( body );
    if( body->blocked )
    {
        body->x -= body->speed_x;
        body->speed_x = 0;
    }
    body->y += body->speed_y;
    body->grounded = false;
    if( stuck( body ) )
    {
        body->y -= body->speed_y;
        body->grounded = body->speed_y > 0;
        body->speed_y /= 4;
    }
}

void lose_life()
{
    beep( 0, 0.4 );
    lives--;
    spawn( &hero, 2 );
    if( lives > 0 ) return;
    lives = 3;
    coins = 0;
    level = 1;
    build_level();
}

void update_hero()
{
    int top = 36;
    if( pad.b > 0 ) top = 60;
    int push = axis( pad.left, pad.right );
    if( push ) hero.speed_x = clamp( hero.speed_x + push * 4, -top, top );
    else hero.speed_x = hero.speed_x * 3 / 4;
    if( pad.a == 1 && hero.grounded ) hero.speed_y = -130;
    move( &hero );

    int x = hero.x + hero.width / 2, y = hero.y + hero.height / 2;
    switch( tile_at( x, y ) )
    {
        case Coin:
            map[ y / SPAN ][ x / SPAN ] = Air;
            coins++;
            beep( 1, 3.0 );
            break;
        case Spike:
            lose_life();
            break;
        case Flag:
            level++;
            build_level();
            break;
    }
    if( hero.y > MAP_H * SPAN ) lose_life();
}

void update_enemy( Enemy* enemy )
{
    Body* body = &enemy->body;
    int toe = body->x + body->width / 2 + enemy->direction * body->width;
    if( body->blocked || (body->grounded && !solid( toe, body->y + body->height + SPAN / 2 )) )
        enemy->direction = -enemy->direction;
    body->speed_x = enemy->direction * (10 + level * 2);
    move( body );
    if( body->y > MAP_H * SPAN ) enemy->alive = false;
    if( !touching( body, &hero ) ) return;
    if( hero.speed_y > 12 )
    {
        enemy->alive = false;
        hero.speed_y = -90;
    }
    else lose_life();
}

void draw_body( Body* body, int color )
{
    int x = body->x / UNIT - camera;
    if( x < -TILE || x > SCREEN_W ) return;
    ink( color );
    box( x, body->y / UNIT, body->width / UNIT, body->height / UNIT );
}

void draw_map()
{
    int first = camera / TILE;
    int last = clamp( first + SCREEN_W / TILE, 0, MAP_W - 1 );
    for( int y = 0; y < MAP_H; y++ )
        for( int x = first; x <= last; x++ )
        {
            int tile = map[ y ][ x ];
            if( tile == Air ) continue;
            ink( tile_colors[ tile ] );
            if( tile == Coin ) glyph( 'o', x * TILE - camera + 5, y * TILE );
            else if( tile == Spike ) glyph( '^', x * TILE - camera + 5, y * TILE + 8 );
            else box( x * TILE - camera, y * TILE, TILE, TILE );
        }
}

void main()
{
    build_level();
    while( true )
    {
        read_pad();
        update_hero();
        for( int i = 0; i < ENEMIES; i++ )
            if( enemies[ i ].alive ) update_enemy( &enemies[ i ] );
        camera = clamp( hero.x / UNIT - SCREEN_W / 2, 0, MAP_W * TILE - SCREEN_W );

        clear( rgb( 90, 150, 230 ) );
        draw_map();
        for( int i = 0; i < ENEMIES; i++ )
            if( enemies[ i ].alive ) draw_body( &enemies[ i ].body, RED );
        draw_body( &hero, WHITE );
        text( "LEVEL      COINS      LIVES", 10, 6 );
        number( level, 70, 6 );
        number( coins, 180, 6 );
        number( lives, 290, 6 );
        next_frame();
    }
}
