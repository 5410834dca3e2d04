// Wireframe solids in 20.12 fixed point: matrices, projection, depth sorting
// and Bresenham lines. The pad spins the scene, A and B zoom, X pauses.
#include "../console.h"

#define ONE 4096
#define TURN 256
#define SOLIDS 3
#define MAX_POINTS 8
#define MAX_EDGES 12
#define DOT 4

struct Point { int x, y, z; };
struct Matrix { int[ 3 ][ 3 ] m; };
struct Edge { int from, to; };

struct Mesh
{
    int point_count, edge_count;
    Point[ MAX_POINTS ] points;
    Edge[ MAX_EDGES ] edges;
};

struct Solid { Mesh* mesh; Point home, seen; int spin, color; };

int[ TURN ] sines;
Mesh cube, octahedron, pyramid;
Solid[ SOLIDS ] solids;
int distance = 8 * ONE;

int multiply( int a, int b ) { return a * b / ONE; }
int fixed_sine( int angle ) { return sines[ angle & (TURN - 1) ]; }
int fixed_cosine( int angle ) { return fixed_sine( angle + TURN / 4 ); }

void add_point( Mesh* mesh, int x, int y, int z )
{
    Point* point = &mesh->points[ mesh->point_count ];
    point->x = x;
    point->y = y;
    point->z = z;
    mesh->point_count++;
}

void add_edge( Mesh* mesh, int from, int to )
{
    mesh->edges[ mesh->edge_count ].from = from;
    mesh->edges[ mesh->edge_count ].to = to;
    mesh->edge_count++;
}

int corner( int index, int bit )
{
    if( index & bit ) return ONE * 3 / 4;
    return -ONE * 3 / 4;
}

void build_meshes()
{
    for( int i = 0; i < 8; i++ )
    {
        add_point( &cube, corner( i, 1 ), corner( i, 2 ), corner( i, 4 ) );
        for( int bit = 1; bit < 8; bit <<= 1 )
            if( !(i & bit) ) add_edge( &cube, i, i | bit );
    }
    for( int i = 0; i < 4; i++ )
    {
        int x = fixed_cosine( i * TURN / 4 ), z = fixed_sine( i * TURN / 4 );
        add_point( &octahedron, x, 0, z );
        add_edge( &octahedron, i, (i + 1) % 4 );
        add_edge( &octahedron, i, 4 );
        add_edge( &octahedron, i, 5 );
        add_point( &pyramid, x, ONE / 2, z );
        add_edge( &pyramid, i, (i + 1) % 4 );
        add_edge( &pyramid, i, 4 );
    }
    add_point( &octahedron, 0, ONE, 0 );
    add_point( &octahedron, 0, -ONE, 0 );
    add_point( &pyramid, 0, -ONE, 0 );
}

// A rotation in the plane of two axes.
void rotation( Matrix* into, int a, int b, int angle )
{
    for( int row = 0; row < 3; row++ )
        for( int column = 0; column < 3; column++ )
            into->m[ row ][ column ] = (row == column) * ONE;
    into->m[ a ][ a ] = fixed_cosine( angle );
    into->m[ b ][ b ] = fixed_cosine( angle );
    into->m[ a ][ b ] = -fixed_sine( angle );
    into->m[ b ][ a ] = fixed_sine( angle );
}

void compose( Matrix* into, Matrix* outer, Matrix* inner )
{
    Matrix product;
    for( int row = 0; row < 3; row++ )
        for( int column = 0; column < 3; column++ )
        {
            int sum = 0;
            for( int k = 0; k < 3; k++ )
                sum += multiply( outer->m[ row ][ k ], inner->m[ k ][ column ] );
            product.m[ row ][ column ] = sum;
        }
    *into = product;
}

int row_times( int* row, Point* point )
{
    return multiply( row[ 0 ], point->x ) + multiply( row[ 1 ], point->y )
         + multiply( row[ 2 ], point->z );
}

void transform( Point* into, Matrix* matrix, Point* point )
{
    into->x = row_times( matrix->m[ 0 ], point );
    into->y = row_times( matrix->m[ 1 ], point );
    into->z = row_times( matrix->m[ 2 ], point );
}

void line( int x, int y, int end_x, int end_y )
{
    int run = magnitude( end_x - x ), rise = -magnitude( end_y - y );
    int step_x = clamp( end_x - x, -1, 1 ), step_y = clamp( end_y - y, -1, 1 );
    int error = run + rise;
    while( true )
    {
        if( x >= 0 && x < SCREEN_W / DOT && y >= 0 && y < SCREEN_H / DOT )
            box( x * DOT, y * DOT, DOT, DOT );
        if( x == end_x && y == end_y ) break;
        int twice = 2 * error;
        if( twice >= rise )
        {
            error += rise;
            x += step_x;
        }
        if( twice <= run )
        {
            error += run;
            y += step_y;
        }
    }
}

void draw_solid( Solid* solid, Matrix* view, int time )
{
    Matrix model;
    Point[ MAX_POINTS ] screen;
    Mesh* mesh = solid->mesh;
    rotation( &model, 0, 1, time * solid->spin );
    compose( &model, view, &model );
    for( int i = 0; i < mesh->point_count; i++ )
    {
        Point point;
        transform( &point, &model, &mesh->points[ i ] );
        int z = point.z + solid->seen.z + distance;
        screen[ i ].x = SCREEN_W / DOT / 2 + (point.x + solid->seen.x) * 100 / z;
        screen[ i ].y = SCREEN_H / DOT / 2 + (point.y + solid->seen.y) * 100 / z;
    }
    ink( solid->color );
    for( int i = 0; i < mesh->edge_count; i++ )
    {
        Point* from = &screen[ mesh->edges[ i ].from ];
        Point* to = &screen[ mesh->edges[ i ].to ];
        line( from->x, from->y, to->x, to->y );
    }
}

void sort_far_first()
{
    for( int i = 1; i < SOLIDS; i++ )
    {
        Solid held = solids[ i ];
        int j = i;
        while( j > 0 && solids[ j - 1 ].seen.z < held.seen.z )
        {
            solids[ j ] = solids[ j - 1 ];
            j--;
        }
        solids[ j ] = held;
    }
}

void add_solid( int index, Mesh* mesh, int color )
{
    solids[ index ].mesh = mesh;
    solids[ index ].home.x = fixed_cosine( index * TURN / SOLIDS ) * 5 / 2;
    solids[ index ].home.z = fixed_sine( index * TURN / SOLIDS ) * 5 / 2;
    solids[ index ].spin = index + 1;
    solids[ index ].color = color;
}

void main()
{
    int yaw = 0, pitch = 20, time = 0;
    bool paused = false;
    for( int i = 0; i < TURN; i++ )
        sines[ i ] = sine( i * 6.283185 / TURN ) * ONE;
    build_meshes();
    add_solid( 0, &cube, RED );
    add_solid( 1, &octahedron, GREEN );
    add_solid( 2, &pyramid, YELLOW );
    while( true )
    {
        Matrix view, tilt;
        read_pad();
        yaw += 2 * axis( pad.left, pad.right );
        pitch += axis( pad.up, pad.down );
        distance = clamp( distance + axis( pad.a, pad.b ) * ONE / 16, 7 * ONE, 16 * ONE );
        if( pad.x == 1 ) paused = !paused;
        if( !paused ) time++;
        rotation( &view, 0, 2, yaw );
        rotation( &tilt, 1, 2, pitch );
        compose( &view, &tilt, &view );
        for( int i = 0; i < SOLIDS; i++ )
            transform( &solids[ i ].seen, &view, &solids[ i ].home );
        sort_far_first();
        clear( BLACK );
        for( int i = 0; i < SOLIDS; i++ )
            draw_solid( &solids[ i ], &view, time );
        next_frame();
    }
}
