/* Stars that pull on each other, in plain C with nothing added for Heddle. Try: heddle try galaxy.c -- -lm */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int count;
    double *x, *y, *vx, *vy, *mass;
} Galaxy;

static double inverse_distance(double dx, double dy)
{
    return 1.0 / sqrt(dx * dx + dy * dy + 1e-3);
}

static void kick(Galaxy *g, double dt)
{
    for (int i = 0; i < g->count; i++) {
        double ax = 0, ay = 0;
        for (int j = 0; j < g->count; j++) {
            double dx = g->x[j] - g->x[i], dy = g->y[j] - g->y[i];
            double r = inverse_distance(dx, dy), pull = g->mass[j] * r * r * r;
            ax += pull * dx;
            ay += pull * dy;
        }
        g->vx[i] += dt * ax;
        g->vy[i] += dt * ay;
    }
}

static void drift(Galaxy *g, double dt)
{
    for (int i = 0; i < g->count; i++) {
        g->x[i] += dt * g->vx[i];
        g->y[i] += dt * g->vy[i];
    }
}

static double kinetic_energy(const Galaxy *g)
{
    double energy = 0;
    for (int i = 0; i < g->count; i++)
        energy += 0.5 * g->mass[i] * (g->vx[i] * g->vx[i] + g->vy[i] * g->vy[i]);
    return energy;
}

int main(void)
{
    enum { STARS = 6000, STEPS = 20 };
    static double x[STARS], y[STARS], vx[STARS], vy[STARS], mass[STARS];
    Galaxy galaxy = {STARS, x, y, vx, vy, mass};
    for (int i = 0; i < STARS; i++) {
        double radius = sqrt((i + 0.5) / STARS), angle = 2.399963 * i;
        x[i] = radius * cos(angle);
        y[i] = radius * sin(angle);
        vx[i] = -y[i];
        vy[i] = x[i];
        mass[i] = 1.0 / STARS;
    }
    for (int step = 1; step <= STEPS; step++) {
        kick(&galaxy, 0.01);
        drift(&galaxy, 0.01);
        if (step % 5 == 0)
            printf("step %2d: kinetic energy %.8f\n", step, kinetic_energy(&galaxy));
    }
    return EXIT_SUCCESS;
}
