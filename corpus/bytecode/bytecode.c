// A shooter whose turrets run scripts on a stack machine, one coroutine each.
// The pad moves the ship, A fires, B slows it down.
#include "../console.h"

#define TURRETS 5
#define BULLETS 120
#define DEPTH 8
#define BUDGET 200

enum Op
{
    Push, Load, Store, Duplicate, Add, Subtract, Multiply, Modulo, Less,
    Jump, JumpIf, Call, Return, Random, Aim, Fire, Slide, Sleep
};

struct Machine
{
    int pc, top, link, asleep;
    int[ DEPTH ] stack;
    int[ 2 ] variables;
};

struct Turret { Machine machine; int x, y, health; };
struct Bullet { int x, y, speed_x, speed_y; bool active, friendly; };

#define SPIRAL 0
#define RING 22
#define SNIPER 52
#define VOLLEY 70

int[ 92 ] code =
{
    // SPIRAL: a = (a + 5) % 64; fire( a, 2 ); sleep( 3 )
    Load, 0, Push, 5, Add, Push, 64, Modulo, Duplicate, Store, 0,
    Push, 2, Fire, Push, 3, Sleep, Push, 1, Slide, Jump, SPIRAL,
    // RING: for( i = 0; i < 16; i++ ) fire( i * 4, 1 ); sleep( 90 )
    Push, 0, Store, 1,
    Load, 1, Push, 4, Multiply, Push, 1, Fire,
    Load, 1, Push, 1, Add, Duplicate, Store, 1, Push, 16, Less, JumpIf, RING + 4,
    Push, 90, Sleep, Jump, RING,
    // SNIPER: volley(); slide( random( 61 ) - 30 ); sleep( 20 + random( 30 ) )
    Call, VOLLEY, Push, 61, Random, Push, 30, Subtract, Slide,
    Push, 30, Random, Push, 20, Add, Sleep, Jump, SNIPER,
    // VOLLEY: three aimed shots in a fan
    Aim, Push, 3, Fire,
    Aim, Push, 2, Add, Push, 3, Fire,
    Aim, Push, 2, Subtract, Push, 3, Fire,
    Push, 5, Sleep, Return
};

int[ 3 ] scripts = { SPIRAL, RING, SNIPER };
int[ 64 ] sines;
Turret[ TURRETS ] turrets;
Bullet[ BULLETS ] bullets;
int ship_x = 320, ship_y = 320, score, hits;

void push( Machine* machine, int value )
{
    machine->stack[ machine->top ] = value;
    machine->top++;
}

int pop( Machine* machine )
{
    machine->top--;
    return machine->stack[ machine->top ];
}

int fetch( Machine* machine )
{
    machine->pc++;
    return code[ machine->pc - 1 ];
}

// Angles are in 64ths of a turn, and bullets move in 256ths of a pixel.
void fire( int x, int y, int angle, int speed, bool friendly )
{
    for( int i = 0; i < BULLETS; i++ )
    {
        Bullet* bullet = &bullets[ i ];
        if( bullet->active ) continue;
        bullet->x = x << 8;
        bullet->y = y << 8;
        bullet->speed_x = sines[ (angle + 16) & 63 ] * speed;
        bullet->speed_y = sines[ angle & 63 ] * speed;
        bullet->active = true;
        bullet->friendly = friendly;
        return;
    }
}

int aim( Turret* turret )
{
    int best = 0, best_reach = -1000000;
    for( int angle = 0; angle < 64; angle++ )
    {
        int reach = sines[ (angle + 16) & 63 ] * (ship_x - turret->x)
                  + sines[ angle ] * (ship_y - turret->y);
        if( reach <= best_reach ) continue;
        best = angle;
        best_reach = reach;
    }
    return best;
}

int calculate( int op, int left, int right )
{
    switch( op )
    {
        case Add: return left + right;
        case Subtract: return left - right;
        case Multiply: return left * right;
        case Modulo: return left % right;
    }
    return left < right;
}

void run( Turret* turret )
{
    Machine* machine = &turret->machine;
    if( machine->asleep > 0 ) machine->asleep--;
    for( int step = 0; step < BUDGET && machine->asleep == 0; step++ )
    {
        int op = fetch( machine );
        int operand;
        switch( op )
        {
            case Push: operand = fetch( machine ); push( machine, operand ); break;
            case Load: operand = fetch( machine ); push( machine, machine->variables[ operand ] ); break;
            case Store: operand = fetch( machine ); machine->variables[ operand ] = pop( machine ); break;
            case Duplicate: push( machine, machine->stack[ machine->top - 1 ] ); break;
            case Call: machine->link = machine->pc + 1;
            case Jump: machine->pc = fetch( machine ); break;
            case JumpIf:
                operand = fetch( machine );
                if( pop( machine ) ) machine->pc = operand;
                break;
            case Return: machine->pc = machine->link; break;
            case Random: operand = pop( machine ); push( machine, random_below( operand ) ); break;
            case Aim: push( machine, aim( turret ) ); break;
            case Fire:
                operand = pop( machine );
                fire( turret->x, turret->y, pop( machine ), operand, false );
                break;
            case Slide:
                operand = pop( machine );
                turret->x = (turret->x + operand + SCREEN_W) % SCREEN_W;
                break;
            case Sleep: machine->asleep = pop( machine ); break;
            default:
                operand = pop( machine );
                operand = calculate( op, pop( machine ), operand );
                push( machine, operand );
        }
    }
}

void deploy( Turret* turret )
{
    fill_words( turret, 0, sizeof( Turret ) );
    turret->machine.pc = scripts[ random_below( 3 ) ];
    turret->x = 40 + random_below( SCREEN_W - 80 );
    turret->y = 40 + random_below( 100 );
    turret->health = 3;
}

bool near( Bullet* bullet, int x, int y, int reach )
{
    return magnitude( bullet->x / 256 - x ) < reach && magnitude( bullet->y / 256 - y ) < reach;
}

void update_bullet( Bullet* bullet )
{
    bullet->x += bullet->speed_x;
    bullet->y += bullet->speed_y;
    bullet->active = bullet->x >= 0 && bullet->x < SCREEN_W << 8
                  && bullet->y >= 0 && bullet->y < SCREEN_H << 8;
    if( !bullet->friendly )
    {
        if( !near( bullet, ship_x, ship_y, 6 ) ) return;
        bullet->active = false;
        hits++;
        beep( 0, 0.5 );
        return;
    }
    for( int i = 0; i < TURRETS; i++ )
        if( near( bullet, turrets[ i ].x, turrets[ i ].y, 16 ) )
        {
            bullet->active = false;
            turrets[ i ].health--;
            if( turrets[ i ].health > 0 ) break;
            score += 100;
            deploy( &turrets[ i ] );
        }
}

void main()
{
    for( int i = 0; i < 64; i++ ) sines[ i ] = sine( i * 0.098175 ) * 256;
    for( int i = 0; i < TURRETS; i++ ) deploy( &turrets[ i ] );
    while( true )
    {
        read_pad();
        int speed = 4 - 2 * (pad.b > 0);
        ship_x = clamp( ship_x + speed * axis( pad.left, pad.right ), 8, SCREEN_W - 8 );
        ship_y = clamp( ship_y + speed * axis( pad.up, pad.down ), 160, SCREEN_H - 8 );
        if( repeats( pad.a ) ) fire( ship_x, ship_y, 48, 8, true );
        clear( rgb( 10, 0, 30 ) );
        ink( GREEN );
        for( int i = 0; i < TURRETS; i++ )
        {
            run( &turrets[ i ] );
            box( turrets[ i ].x - 12, turrets[ i ].y - 12, 24, 24 );
        }
        ink( YELLOW );
        for( int i = 0; i < BULLETS; i++ )
        {
            if( !bullets[ i ].active ) continue;
            box( (bullets[ i ].x >> 8) - 2, (bullets[ i ].y >> 8) - 2, 4, 4 );
            update_bullet( &bullets[ i ] );
        }
        ink( WHITE );
        glyph( 'A', ship_x - 5, ship_y - 10 );
        number( score, 10, 4 );
        number( hits, 580, 4 );
        next_frame();
    }
}
