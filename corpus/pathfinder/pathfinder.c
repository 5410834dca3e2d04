// Hunters chase a cursor through a cave with A* over a binary heap. The pad
// moves the cursor, A builds or digs a wall, Start makes a new cave.
#include "../console.h"

#define W 24
#define H 13
#define CELLS 312
#define CELL 26
#define HUNTERS 4
#define FAR 1000000

enum Ground { Grass, Mud, Rock };

struct Node { int cost, parent, search; bool closed; };
struct Entry { int priority, cell; };
struct Hunter { int cell, steps; int[ CELLS ] route; };

int[ CELLS ] ground;
Node[ CELLS ] nodes;
Entry[ CELLS * 4 ] heap;
Hunter[ HUNTERS ] hunters;
int[ 4 ] neighbours = { -1, 1, -W, W };
int heap_size, search, target, caught;

void swap( Entry* a, Entry* b )
{
    Entry held = *a;
    *a = *b;
    *b = held;
}

void heap_push( int cell, int priority )
{
    int at = heap_size;
    heap_size++;
    heap[ at ].cell = cell;
    heap[ at ].priority = priority;
    while( at > 0 && heap[ (at - 1) / 2 ].priority > priority )
    {
        swap( &heap[ at ], &heap[ (at - 1) / 2 ] );
        at = (at - 1) / 2;
    }
}

int heap_pop()
{
    int cell = heap[ 0 ].cell;
    int at = 0;
    heap_size--;
    heap[ 0 ] = heap[ heap_size ];
    while( true )
    {
        int child = at * 2 + 1;
        if( child >= heap_size ) break;
        if( child + 1 < heap_size && heap[ child + 1 ].priority < heap[ child ].priority ) child++;
        if( heap[ at ].priority <= heap[ child ].priority ) break;
        swap( &heap[ at ], &heap[ child ] );
        at = child;
    }
    return cell;
}

bool on_border( int cell )
{
    int x = cell % W, y = cell / W;
    return x == 0 || y == 0 || x == W - 1 || y == H - 1;
}

int estimate( int from, int to )
{
    return magnitude( from % W - to % W ) + magnitude( from / W - to / W );
}

// Nodes are reset when a search first meets them.
Node* visit( int cell )
{
    Node* node = &nodes[ cell ];
    if( node->search != search )
    {
        node->search = search;
        node->cost = FAR;
        node->closed = false;
    }
    return node;
}

void plan( Hunter* hunter )
{
    search++;
    heap_size = 0;
    hunter->steps = 0;
    Node* start = visit( hunter->cell );
    start->cost = 0;
    heap_push( hunter->cell, 0 );
    while( heap_size > 0 )
    {
        int cell = heap_pop();
        if( cell == target ) goto found;
        if( nodes[ cell ].closed ) continue;
        nodes[ cell ].closed = true;
        for( int i = 0; i < 4; i++ )
        {
            int next = cell + neighbours[ i ];
            if( ground[ next ] == Rock ) continue;
            int cost = nodes[ cell ].cost + 1 + 3 * ground[ next ];
            Node* node = visit( next );
            if( cost >= node->cost ) continue;
            node->cost = cost;
            node->parent = cell;
            heap_push( next, cost + estimate( next, target ) );
        }
    }
    return;

    found:
    for( int cell = target; cell != hunter->cell; cell = nodes[ cell ].parent )
    {
        hunter->route[ hunter->steps ] = cell;
        hunter->steps++;
    }
}

void spread_mud( int cell, int reach )
{
    if( reach == 0 || ground[ cell ] != Grass ) return;
    ground[ cell ] = Mud;
    for( int i = 0; i < 4; i++ )
        spread_mud( cell + neighbours[ i ], reach - 1 );
}

int open_cell()
{
    int cell;
    do cell = random_below( CELLS );
    while( on_border( cell ) );
    ground[ cell ] = Grass;
    return cell;
}

void make_cave()
{
    for( int cell = 0; cell < CELLS; cell++ )
    {
        ground[ cell ] = Grass;
        if( on_border( cell ) || random_below( 100 ) < 22 ) ground[ cell ] = Rock;
    }
    for( int i = 0; i < 4; i++ ) spread_mud( open_cell(), 4 );
    for( int i = 0; i < HUNTERS; i++ )
    {
        hunters[ i ].cell = open_cell();
        hunters[ i ].steps = 0;
    }
    target = open_cell();
}

void advance( Hunter* hunter )
{
    plan( hunter );
    if( hunter->steps > 0 )
    {
        hunter->steps--;
        hunter->cell = hunter->route[ hunter->steps ];
    }
    if( hunter->cell != target ) return;
    caught++;
    beep( 0, 1.5 );
    hunter->cell = open_cell();
}

void draw_cell( int cell, int inset )
{
    box( 8 + cell % W * CELL + inset, 20 + cell / W * CELL + inset, CELL - 2 * inset, CELL - 2 * inset );
}

void draw()
{
    clear( rgb( 20, 60, 20 ) );
    for( int cell = 0; cell < CELLS; cell++ )
    {
        if( ground[ cell ] == Grass ) continue;
        if( ground[ cell ] == Rock ) ink( GREY );
        else ink( rgb( 80, 50, 20 ) );
        draw_cell( cell, 1 );
    }
    for( int i = 0; i < HUNTERS; i++ )
    {
        ink( rgb( 255, 60 * i, 40 ) );
        draw_cell( hunters[ i ].cell, 4 );
        for( int step = 0; step < hunters[ i ].steps; step++ )
            draw_cell( hunters[ i ].route[ step ], 11 );
    }
    ink( WHITE );
    draw_cell( target, 6 );
    text( "CAUGHT", 8, 0 );
    number( caught, 80, 0 );
}

void main()
{
    make_cave();
    for( int tick = 0; true; tick++ )
    {
        read_pad();
        if( pad.start == 1 ) make_cave();
        int next = target + repeats( pad.right ) - repeats( pad.left )
                 + W * (repeats( pad.down ) - repeats( pad.up ));
        if( !on_border( next ) ) target = next;
        if( pad.a == 1 ) ground[ target ] = Rock - ground[ target ];
        if( tick % 2 == 0 ) advance( &hunters[ tick / 2 % HUNTERS ] );
        draw();
        next_frame();
    }
}
