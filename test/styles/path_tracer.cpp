/* A path tracer: recursion, a generator seeded for each pixel, overloaded operators and a switch on materials.
 * small: 24 2
 * large: 500 24
 */
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>

struct Vec {
    double x = 0, y = 0, z = 0;
    Vec operator+(const Vec &b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vec operator-(const Vec &b) const { return {x - b.x, y - b.y, z - b.z}; }
    Vec operator*(double s) const { return {x * s, y * s, z * s}; }
    double dot(const Vec &b) const { return x * b.x + y * b.y + z * b.z; }
    Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

enum class Material { matte, mirror, lamp };
struct Ball { Vec centre; double radius, albedo; Material material; };

static const std::array<Ball, 4> scene{{{{0, -101, 4}, 100, 0.7, Material::matte}, {{-1, 0, 4}, 1, 0.9, Material::mirror},
                                        {{1.2, -0.2, 3.5}, 0.8, 0.5, Material::matte}, {{0, 5, 3}, 2, 4, Material::lamp}}};

struct Random {
    std::uint64_t state;
    double operator()()
    {
        state = state * 6364136223846793005u + 1442695040888963407u;
        return (state >> 11) * 0x1p-52 - 1;
    }
};

static double light(Vec from, Vec way, Random &random, int depth)
{
    const Ball *hit = nullptr;
    double nearest = 1e30;
    for (const Ball &ball : scene) {
        Vec offset = ball.centre - from;
        double along = offset.dot(way), inside = along * along - offset.dot(offset) + ball.radius * ball.radius;
        if (inside > 0 && along - std::sqrt(inside) > 1e-6 && along - std::sqrt(inside) < nearest)
            nearest = along - std::sqrt(inside), hit = &ball;
    }
    if (!hit || depth > 5)
        return 0.2;
    Vec at = from + way * nearest, normal = (at - hit->centre).unit(), bounce;
    switch (hit->material) {
    case Material::lamp:
        return hit->albedo;
    case Material::mirror:
        return hit->albedo * light(at, way - normal * (2 * way.dot(normal)), random, depth + 1);
    default:
        do
            bounce = {random(), random(), random()};
        while (bounce.dot(bounce) > 1);
        return hit->albedo * light(at, (normal + bounce).unit(), random, depth + 1);
    }
}

int main(int, char **argv)
{
    const int side = std::atoi(argv[1]), samples = std::atoi(argv[2]);
    auto image = std::make_unique<float[]>(side * side);
    for (int y = 0; y < side; y++) // hot
        for (int x = 0; x < side; x++) {
            Random random{std::uint64_t(y) * 7919 + x};
            for (int s = 0; s < samples; s++) {
                Vec way{(x + random() / 2) / side - 0.5, 0.5 - (y + random() / 2) / side, 1};
                image[y * side + x] += light({}, way.unit(), random, 0) / samples;
            }
        }
    std::array<long, 8> shades{};
    for (int p = 0; p < side * side; p++)
        shades[std::min(7, int(image[p] * 8))]++;
    for (long count : shades)
        std::cout << count << '\n';
}
