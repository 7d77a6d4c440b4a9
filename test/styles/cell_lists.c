/* Molecular dynamics with linked cells: structs passed by value, periodic wrapping and chains of indices.
 * small: 7 3
 * large: 30 25
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { double x, y, z; } Vec;
typedef struct { Vec r, v, f; int next; } Atom;
typedef struct { Atom *atoms; int count, cells, *head; double side; } System;

static Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec times(double s, Vec a) { return (Vec){s * a.x, s * a.y, s * a.z}; }
static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double nearest(double d, double side) { return d - side * rint(d / side); }

static double wrapped(double x, double side)
{
    while (x < 0)
        x += side;
    while (x >= side)
        x -= side;
    return x;
}

static int cell_of(const System *s, Vec r, int dx, int dy, int dz)
{
    int n = s->cells;
    double scale = n / s->side;
    return (((int)(r.x * scale) + dx + n) % n * n + ((int)(r.y * scale) + dy + n) % n) * n + ((int)(r.z * scale) + dz + n) % n;
}

static double forces(System *s)
{
    memset(s->head, -1, s->cells * s->cells * s->cells * sizeof(int));
    for (int i = 0; i < s->count; i++) {
        int c = cell_of(s, s->atoms[i].r, 0, 0, 0);
        s->atoms[i].next = s->head[c];
        s->head[c] = i;
    }
    double energy = 0;
    for (Atom *a = s->atoms; a != s->atoms + s->count; a++) { // hot
        a->f = (Vec){0};
        for (int k = 0; k < 27; k++)
            for (int j = s->head[cell_of(s, a->r, k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1)]; j >= 0; j = s->atoms[j].next) {
                const Atom *b = &s->atoms[j];
                if (a == b)
                    continue;
                Vec d = {nearest(a->r.x - b->r.x, s->side), nearest(a->r.y - b->r.y, s->side), nearest(a->r.z - b->r.z, s->side)};
                double r2 = dot(d, d);
                if (r2 > 6.25)
                    continue;
                double r6 = 1 / (r2 * r2 * r2);
                a->f = add(a->f, times(48 * r6 * (r6 - 0.5) / r2, d));
                energy += 2 * r6 * (r6 - 1);
            }
    }
    return energy;
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), steps = atoi(argv[2]);
    System s = {.count = n * n * n, .side = 1.1 * n, .cells = 1.1 * n / 2.5};
    s.atoms = calloc(s.count, sizeof(Atom));
    s.head = malloc(s.cells * s.cells * s.cells * sizeof(int));
    for (int i = 0; i < s.count; i++) {
        s.atoms[i].r = times(1.1, (Vec){i / (n * n) + 0.5, i / n % n + 0.5, i % n + 0.5});
        s.atoms[i].v.x = drand48() - 0.5;
        s.atoms[i].v.y = drand48() - 0.5;
    }
    for (int t = 0; t < steps; t++) {
        double potential = forces(&s), kinetic = 0;
        for (int i = 0; i < s.count; i++) {
            Atom a = s.atoms[i];
            a.v = add(a.v, times(0.004, a.f));
            a.r = add(a.r, times(0.004, a.v));
            a.r = (Vec){wrapped(a.r.x, s.side), wrapped(a.r.y, s.side), wrapped(a.r.z, s.side)};
            kinetic += dot(a.v, a.v) / 2;
            s.atoms[i] = a;
        }
        printf("%.7e %.7e\n", potential, kinetic);
    }
}
