// A particle toy: a pool with a free list, and behaviours chosen by function
// pointer. The pad moves the emitter, A fires a rocket, B attracts, X changes
// what is emitted.
#include "../console.h"

#define POOL 300
#define KINDS 4
#define BUMPERS 3

enum Kind { Water, Smoke, Spark, Rocket };

struct Vector { float x, y; };

struct Particle
{
    Vector at, speed;
    int kind, life;
    Particle* next;
};

struct Bumper { Vector at; float radius; int glow; };

Particle[ POOL ] pool;
Particle* live;
Particle* spare;
Bumper[ BUMPERS ] bumpers =
{
    { { 160.0, 240.0 }, 30.0, 0 },
    { { 320.0, 290.0 }, 24.0, 0 },
    { { 480.0, 220.0 }, 36.0, 0 }
};
Vector emitter = { 320.0, 140.0 };
int population, pending_bursts;
Vector burst_at;

void add_scaled( Vector* into, Vector* other, float factor )
{
    into->x += other->x * factor;
    into->y += other->y * factor;
}

void difference( Vector* into, Vector* a, Vector* b )
{
    into->x = a->x - b->x;
    into->y = a->y - b->y;
}

float dot( Vector* a, Vector* b )
{
    return a->x * b->x + a->y * b->y;
}

float jitter( float reach )
{
    return (random_below( 2001 ) - 1000) * reach / 1000;
}

void emit( int kind, Vector* at, float angle, float speed, int life )
{
    if( spare == NULL ) return;
    Particle* particle = spare;
    spare = particle->next;
    particle->next = live;
    live = particle;
    particle->at = *at;
    particle->speed.x = cosine( angle ) * speed;
    particle->speed.y = sine( angle ) * speed;
    particle->kind = kind;
    particle->life = life;
    population++;
}

void fall( Particle* particle )
{
    particle->speed.y += 0.12;
    if( particle->at.y > SCREEN_H - 4 && particle->speed.y > 0 )
        particle->speed.y *= -0.5;
}

void drift( Particle* particle )
{
    particle->speed.x = particle->speed.x * 0.96 + jitter( 0.15 );
    particle->speed.y = particle->speed.y * 0.96 - 0.03;
}

void fade( Particle* particle )
{
    add_scaled( &particle->speed, &particle->speed, -0.04 );
    particle->speed.y += 0.03;
}

void climb( Particle* particle )
{
    particle->speed.y -= 0.05;
    if( particle->life == 1 )
    {
        pending_bursts++;
        burst_at = particle->at;
    }
}

void( Particle* )*[ KINDS ] behaviours = { &fall, &drift, &fade, &climb };

void bounce( Particle* particle, Bumper* bumper )
{
    Vector away;
    difference( &away, &particle->at, &bumper->at );
    float square = dot( &away, &away );
    if( square > bumper->radius * bumper->radius || square < 1 ) return;
    float closing = dot( &away, &particle->speed );
    if( closing >= 0 ) return;
    add_scaled( &particle->speed, &away, -1.8 * closing / square );
    bumper->glow = 12;
}

void attract( Particle* particle )
{
    Vector toward;
    difference( &toward, &emitter, &particle->at );
    add_scaled( &particle->speed, &toward, 30 / (dot( &toward, &toward ) + 400) );
}

void update()
{
    Particle** link = &live;
    while( *link != NULL )
    {
        Particle* particle = *link;
        behaviours[ particle->kind ]( particle );
        if( pad.b > 0 ) attract( particle );
        if( particle->kind == Water )
            for( int i = 0; i < BUMPERS; i++ )
                bounce( particle, &bumpers[ i ] );
        add_scaled( &particle->at, &particle->speed, 1 );
        particle->life--;
        if( particle->life > 0 && particle->at.x > 0 && particle->at.x < SCREEN_W )
        {
            link = &particle->next;
            continue;
        }
        *link = particle->next;
        particle->next = spare;
        spare = particle;
        population--;
    }
    for( ; pending_bursts > 0; pending_bursts-- )
    {
        beep( 2, 0.8 );
        for( int i = 0; i < 40; i++ )
            emit( Spark, &burst_at, i * 0.157, 3 + jitter( 1 ), 40 + random_below( 20 ) );
    }
}

int tint( Particle* particle )
{
    int light = clamp( particle->life * 6, 0, 255 );
    switch( particle->kind )
    {
        case Water: return rgb( light / 4, light / 2, light );
        case Smoke: return rgb( light / 3, light / 3, light / 3 );
        case Spark: return rgb( light, light * light >> 8, light >> 3 );
    }
    return WHITE;
}

void draw()
{
    clear( BLACK );
    for( int i = 0; i < BUMPERS; i++ )
    {
        Bumper* bumper = &bumpers[ i ];
        if( bumper->glow > 0 ) bumper->glow--;
        ink( rgb( 40 + bumper->glow * 12, 60, 40 ) );
        float half = bumper->radius * 0.8;
        box( bumper->at.x - half, bumper->at.y - half, half * 2, half * 2 );
    }
    blend( BLEND_ADD );
    for( Particle* particle = live; particle != NULL; particle = particle->next )
    {
        ink( tint( particle ) );
        box( particle->at.x, particle->at.y, 3, 3 );
    }
    blend( BLEND_ALPHA );
    ink( WHITE );
    glyph( '+', emitter.x - 5, emitter.y - 10 );
    number( population, 10, 10 );
}

void main()
{
    int kind = Water;
    live = NULL;
    spare = NULL;
    for( int i = 0; i < POOL; i++ )
    {
        pool[ i ].next = spare;
        spare = &pool[ i ];
    }
    while( true )
    {
        read_pad();
        emitter.x = clamp( emitter.x + 3 * axis( pad.left, pad.right ), 20, SCREEN_W - 20 );
        emitter.y = clamp( emitter.y + 3 * axis( pad.up, pad.down ), 60, SCREEN_H - 20 );
        if( pad.x == 1 ) kind = (kind + 1) % Rocket;
        if( pad.a == 1 ) emit( Rocket, &emitter, -1.57 + jitter( 0.5 ), 1.5, 30 );
        emit( kind, &emitter, -1.57 + jitter( 0.7 ), 3 + jitter( 1 ), 110 );
        update();
        draw();
        next_frame();
    }
}
