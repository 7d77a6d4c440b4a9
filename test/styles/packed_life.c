/* Life on a torus, 64 cells to a word: buffers chosen by parity, bit-fields, and bytes that neighbours share.
 * small: 128 5
 * large: 8192 250
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 8192 };
static uint64_t board[2][MOST][MOST / 64];
static uint8_t busy_rows[MOST / 8];
static struct { unsigned even : 1, crowd : 14; } notes[MOST];

static inline void count(uint64_t neighbours, uint64_t *ones, uint64_t *twos, uint64_t *more)
{
    uint64_t carry = *ones & neighbours;
    *ones ^= neighbours;
    *more |= *twos & carry;
    *twos ^= carry;
}

int main(int argc, char **argv)
{
    const unsigned rows = atoi(argv[1]), words = rows / 64, steps = atoi(argv[2]);
    for (unsigned i = 0; i < rows * words; i++) {
        uint64_t z = (i + 1) * 0x9e3779b97f4a7c15u;
        board[0][i / words][i % words] = (z ^ z >> 29) * 0xbf58476d1ce4e5b9u;
    }
    for (unsigned t = 0; t < steps; t++)
        for (unsigned y = 0; y < rows; y++) // hot
            for (unsigned w = 0; w < words; w++) {
                uint64_t ones = 0, twos = 0, more = 0;
                for (int dy = -1; dy <= 1; dy++) {
                    const uint64_t *row = board[t & 1][(y + rows + dy) % rows];
                    count(row[w] << 1 | row[w ? w - 1 : words - 1] >> 63, &ones, &twos, &more);
                    count(row[w] >> 1 | row[w + 1 == words ? 0 : w + 1] << 63, &ones, &twos, &more);
                    if (dy)
                        count(row[w], &ones, &twos, &more);
                }
                board[~t & 1][y][w] = ~more & twos & (ones | board[t & 1][y][w]);
            }

    uint64_t alive = 0, parity = 0, digest = 0;
    for (unsigned y = rows; y-- > 0;) {
        unsigned crowd = 0;
        for (unsigned w = 0; w < words; w++) {
            crowd += __builtin_popcountll(board[steps % 2][y][w]);
            parity ^= board[steps % 2][y][w];
        }
        notes[y].crowd = crowd;
        notes[y].even = !(crowd & 1);
        alive += crowd;
    }
    for (unsigned y = 0; y < rows; y++)
        busy_rows[y >> 3] |= (notes[y].crowd * (uint64_t)rows > alive) << (y & 7);
    for (unsigned y = 0; y < rows; y++)
        digest = digest * 31 + busy_rows[y / 8] + notes[y].even;
    printf("%" PRIu64 " %" PRIx64 " %" PRIx64 "\n", alive, parity, digest);
}
